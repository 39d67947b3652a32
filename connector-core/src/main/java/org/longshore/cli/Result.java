package org.longshore.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.longshore.wire.Count;
import org.longshore.wire.xml.Node;
import org.longshore.wire.Report;

/** The answer of a fetch action, as the command line reads it. */
record Result(Node data) {
    List<Node> counts() {
        return data.all("documentcounts", "documentcount");
    }

    static long figure(Node counts, Count count) {
        String text = counts.attribute(count.label());
        return text.isEmpty() ? 0 : Long.parseLong(text);
    }

    static String inWords(Node counts, List<Count> shown) {
        return shown.stream()
                .map(count -> figure(counts, count) + " " + count.label())
                .collect(Collectors.joining(", "));
    }

    long total(Count count) {
        return counts().stream().mapToLong(counts -> figure(counts, count)).sum();
    }

    List<Node> documents(String kind) {
        return data.all("tasks", kind);
    }

    /** Failures and notes go to stderr, whatever the format of the result. */
    void printTrouble() {
        documents("failed")
                .forEach(failed -> Terminal.complain(
                        "failed: " + failed.attribute("reference") + ": " + failed.attribute("message")));
        if (documents("failed").size() >= Report.MOST_LISTED) {
            Terminal.complain(
                    "only the first " + Report.MOST_LISTED + " failures are shown; the failed command lists them all");
        }
        data.all("note").forEach(note -> Terminal.complain(note.attribute("task") + ": " + note.text()));
    }

    /** The totals, each task's figures, the notes, and for each key of {@code lists} the documents of one kind. */
    JsonObject toJson(List<Count> shown, Map<String, String> lists) {
        JsonObject json = new JsonObject();
        shown.forEach(count -> json.addProperty(count.label(), total(count)));
        JsonObject tasks = new JsonObject();
        for (Node counts : counts()) {
            JsonObject task = new JsonObject();
            shown.forEach(count -> task.addProperty(count.label(), figure(counts, count)));
            tasks.add(counts.attribute("task"), task);
        }
        json.add("tasks", tasks);
        new TreeMap<>(lists).forEach((key, kind) -> {
            JsonArray items = new JsonArray();
            for (Node document : documents(kind)) {
                JsonObject item = new JsonObject();
                document.attributes().forEach(item::addProperty);
                items.add(item);
            }
            json.add(key, items);
        });
        JsonArray notes = new JsonArray();
        data.all("note").forEach(note -> notes.add(note.text()));
        json.add("notes", notes);
        return json;
    }
}
