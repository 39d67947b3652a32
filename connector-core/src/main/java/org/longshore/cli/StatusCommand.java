package org.longshore.cli;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.longshore.action.ServiceSettings;
import org.longshore.action.Setup;
import org.longshore.config.Times;
import org.longshore.wire.Count;
import org.longshore.wire.xml.Node;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Shows how each task stands. Exits with 1 if files are failing, and 3 if deletes are held.",
        footer = {Main.EXAMPLE, Main.EXAMPLE + " --json"})
final class StatusCommand extends ConfigCommand {
    @Option(names = "--json", description = "Print it as one JSON object.")
    private boolean json;

    @Override
    Exit run(Setup setup) {
        Node overview;
        try (Session session = Session.openToRead(setup)) {
            overview = session.call(Map.of("action", "Overview"));
            for (Node kept : session.call(Map.of("action", "Kept")).all("task")) {
                overview.all("task").stream()
                        .filter(task -> task.attribute("name").equals(kept.attribute("name")))
                        .forEach(task -> kept.attributes().forEach(task::with));
            }
        }
        if (json) {
            System.out.println(toJson(overview));
        } else {
            Terminal.say(headline(setup, overview.all("connector").get(0)));
            overview.all("task").forEach(task -> print(task, overview.all("runs", "run")));
        }
        return has(overview, "held") ? Exit.HELD : has(overview, "failed") ? Exit.FAILURES : Exit.DONE;
    }

    private static boolean has(Node overview, String figure) {
        return overview.all("task").stream()
                .anyMatch(task -> !task.attribute(figure).equals("0"));
    }

    private static String headline(Setup setup, Node connector) {
        return "The " + connector.attribute("name") + " connector is "
                + (Boolean.parseBoolean(connector.attribute("serving"))
                        ? "serving on port " + setup.settings().get(ServiceSettings.PORT) + ", with "
                                + connector.attribute("queued") + " queued"
                                + (Boolean.parseBoolean(connector.attribute("paused")) ? " and its queue paused" : "")
                        : "not serving");
    }

    private static void print(Node task, List<Node> runs) {
        Terminal.say("");
        Terminal.say(task.attribute("name") + ": " + task.attribute("state"));
        task.all("root").forEach(root -> line("root", root.text()));
        task.all("stage")
                .forEach(stage -> line(
                        "now",
                        stage.attribute("action") + ", " + stage.attribute("progress") + " files done"
                                + (stage.attribute("status").equals("Waiting")
                                        ? ". " + stage.attribute("title")
                                        : "")));
        for (String place : List.of("versions", "trash")) {
            if (!task.attribute(place + "files").isEmpty()) {
                line(
                        place,
                        ProgressLine.size(Long.parseLong(task.attribute(place + "bytes"))) + " in "
                                + task.attribute(place + "files") + " files");
            }
        }
        if (!task.attribute("keptunknown").isEmpty()) {
            line("versions", "not known: " + task.attribute("keptunknown"));
        }
        if (task.attribute("target").isEmpty()) {
            line("since start", task.attribute("landed") + " landed, " + task.attribute("errors") + " errors");
            return;
        }
        line("sends to", task.attribute("target"));
        runs.stream()
                .filter(run -> run.attribute("task").equals(task.attribute("name"))
                        && !run.attribute("millis").isEmpty())
                .findFirst()
                .ifPresent(run -> line(
                        "last run",
                        when(run.attribute("started"), "") + ": "
                                + Result.inWords(
                                        run, List.of(Count.ADDED, Count.UPDATED, Count.DELETED, Count.ERRORS))));
        line("last success", when(task.attribute("lastsuccess"), "never"));
        line("next run", when(task.attribute("nextrun"), "not scheduled"));
        line(
                "outstanding",
                task.attribute("failed") + " failed, " + task.attribute("waiting") + " waiting, "
                        + task.attribute("held") + " deletes held");
    }

    private static void line(String label, String text) {
        Terminal.say("  %-13s %s".formatted(label, text));
    }

    private static String when(String seconds, String otherwise) {
        return seconds.isEmpty() ? otherwise : Times.FOR_PEOPLE.format(Instant.ofEpochSecond(Long.parseLong(seconds)));
    }

    private static JsonObject toJson(Node overview) {
        JsonObject json = figures(overview.all("connector").get(0));
        JsonObject tasks = new JsonObject();
        overview.all("task").forEach(task -> tasks.add(task.attribute("name"), figures(task)));
        json.add("tasks", tasks);
        return json;
    }

    private static JsonObject figures(Node node) {
        JsonObject json = new JsonObject();
        node.attributes()
                .forEach((name, text) -> json.add(
                        name,
                        !name.equals("name") && text.matches("[0-9]+|true|false")
                                ? JsonParser.parseString(text)
                                : new JsonPrimitive(text)));
        return json;
    }
}
