package org.longshore.cli.output;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.longshore.config.Times;
import org.longshore.config.Words;
import org.longshore.runtime.status.KeptStatus;
import org.longshore.runtime.status.Overview;
import org.longshore.runtime.status.TaskStatus;
import org.longshore.wire.Count;
import org.longshore.wire.KeptSizes;
import org.longshore.wire.Progress;
import org.longshore.wire.RunSummary;

/** What the {@code status} command prints, for people or as JSON. */
public record StatusOutput(Overview overview, List<KeptStatus> kept) {
    private static final List<Count> RUN_FIGURES = List.of(Count.ADDED, Count.UPDATED, Count.DELETED, Count.ERRORS);

    public void print(IntSupplier port) {
        Terminal.say("The " + overview.connector() + " connector is "
                + (overview.serving()
                        ? "serving on port " + port.getAsInt() + ", with " + overview.queued() + " queued"
                                + (overview.paused() ? " and its queue paused" : "")
                        : "not serving"));
        overview.refusedReload().ifPresent(why -> {
            Terminal.say("Its latest reload was refused, so the earlier config runs on. Mend this, and reload:");
            why.lines().forEach(line -> Terminal.say("  " + line));
        });
        overview.tasks().forEach(this::print);
    }

    private void print(TaskStatus task) {
        Terminal.say("");
        Terminal.say(task.name() + ": " + task.phase().label());
        task.troubles().forEach(trouble -> line("trouble", trouble.message()));
        task.roots().forEach(root -> line("root", root));
        task.work()
                .ifPresent(work -> line(
                        "now",
                        work.action() + ", " + Words.count(work.progress().done(), "file") + " done"
                                + onItsWay(work.progress())
                                + (work.progress().isWaiting()
                                        ? ". " + work.progress().activity()
                                        : "")));
        keptOf(task).flatMap(KeptStatus::sizes).ifPresent(sizes -> {
            line("versions", inWords(sizes.versions()));
            line("trash", inWords(sizes.trash()));
            if (sizes.parts().files() > 0) {
                line("parts", inWords(sizes.parts()) + " not yet whole");
            }
        });
        keptOf(task).flatMap(KeptStatus::unknown).ifPresent(why -> line("versions", "not known: " + why));
        task.target()
                .ifPresentOrElse(
                        target -> printSending(task, target),
                        () -> line(
                                "since start",
                                task.sinceStart().landed() + " landed, "
                                        + Words.count(task.sinceStart().errors(), "error")));
        task.sinceStart()
                .recentErrors()
                .forEach(error -> line("error", Times.FOR_PEOPLE.format(error.time()) + ": " + error.message()));
    }

    private static String onItsWay(Progress progress) {
        return progress.sending() > 0 ? ", " + ProgressLine.size(progress.sending()) + " of further files sent" : "";
    }

    private void printSending(TaskStatus task, String target) {
        line("sends to", target);
        overview.runs().stream()
                .filter(run -> run.task().equals(task.name()) && run.duration().isPresent())
                .findFirst()
                .ifPresent(run -> line(
                        "last run",
                        "began " + Times.FOR_PEOPLE.format(run.started()) + ": "
                                + run.summary().counts().describe(RUN_FIGURES)
                                + ResultOutput.remarksOn(run.summary().counts())
                                + (run.summary().ending() == RunSummary.Ending.FINISHED
                                        ? ""
                                        : "; " + run.summary().ending().label())));
        line("last success", task.lastSuccess().map(Times.FOR_PEOPLE::format).orElse("never"));
        line("next run", task.nextRun().map(Times.FOR_PEOPLE::format).orElse("not scheduled"));
        TaskStatus.Undone undone = task.undone();
        line(
                "outstanding",
                undone.failed() + " failed, " + undone.waiting() + " waiting, " + Words.count(undone.held(), "delete")
                        + " held" + (undone.lost() > 0 ? ", " + undone.lost() + " lost (verify lists them)" : ""));
    }

    private static String inWords(KeptSizes.Size size) {
        return ProgressLine.size(size.bytes()) + " in " + Words.count(size.files(), "file");
    }

    private static void line(String label, String text) {
        Terminal.say("  %-13s %s".formatted(label, text));
    }

    private Optional<KeptStatus> keptOf(TaskStatus task) {
        return kept.stream().filter(own -> own.task().equals(task.name())).findFirst();
    }

    public JsonObject toJson() {
        JsonObject json = new JsonObject();
        json.addProperty("name", overview.connector());
        json.addProperty("version", overview.version());
        json.addProperty("serving", overview.serving());
        json.addProperty("queued", overview.queued());
        json.addProperty("paused", overview.paused());
        overview.refusedReload().ifPresent(why -> json.addProperty("refusedreload", why));
        json.addProperty("time", overview.time().getEpochSecond());
        JsonObject tasks = new JsonObject();
        overview.tasks().forEach(task -> tasks.add(task.name(), toJson(task)));
        json.add("tasks", tasks);
        return json;
    }

    private JsonObject toJson(TaskStatus task) {
        JsonObject json = new JsonObject();
        json.addProperty("name", task.name());
        json.addProperty("state", task.phase().label());
        task.target().ifPresent(target -> json.addProperty("target", target));
        json.addProperty("writable", task.writable());
        json.addProperty("watching", task.watching());
        task.nextRun().ifPresent(time -> json.addProperty("nextrun", time.getEpochSecond()));
        task.lastSuccess().ifPresent(time -> json.addProperty("lastsuccess", time.getEpochSecond()));
        task.lastHeld().ifPresent(time -> json.addProperty("lastheld", time.toEpochMilli()));
        json.addProperty("landed", task.sinceStart().landed());
        json.addProperty("bytes", task.sinceStart().bytes());
        json.addProperty("errors", task.sinceStart().errors());
        json.addProperty("failed", task.undone().failed());
        json.addProperty("waiting", task.undone().waiting());
        json.addProperty("held", task.undone().held());
        json.addProperty("parked", task.undone().parked());
        json.addProperty("lost", task.undone().lost());
        JsonObject troubles = new JsonObject();
        task.troubles().forEach(trouble -> troubles.addProperty(trouble.kind().label(), trouble.message()));
        json.add("troubles", troubles);
        keptOf(task).flatMap(KeptStatus::sizes).ifPresent(sizes -> {
            json.addProperty("versionsfiles", sizes.versions().files());
            json.addProperty("versionsbytes", sizes.versions().bytes());
            json.addProperty("trashfiles", sizes.trash().files());
            json.addProperty("trashbytes", sizes.trash().bytes());
            json.addProperty("partsfiles", sizes.parts().files());
            json.addProperty("partsbytes", sizes.parts().bytes());
        });
        keptOf(task).flatMap(KeptStatus::unknown).ifPresent(why -> json.addProperty("keptunknown", why));
        return json;
    }
}
