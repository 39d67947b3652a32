package org.longshore.runtime.notify;

import com.google.gson.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;

/**
 * The news that one kind of a task's trouble has begun or ended.
 *
 * @param id the same each time that this notice is sent
 * @param reason what is wrong, for a trouble that begins
 * @param remaining all the kinds of trouble that the task has now
 */
record Notice(
        UUID id,
        Instant time,
        String host,
        String task,
        String trouble,
        boolean begins,
        String reason,
        List<String> remaining) {
    private static final int LONGEST_QUOTE = 600;

    String toJson() {
        JsonObject json = new JsonObject();
        String subject = "Longshore task " + quoted(task) + " on " + quoted(host);
        json.addProperty(
                "text",
                begins
                        ? subject + " is in trouble (" + trouble + "): " + quoted(reason)
                        : subject + ": the trouble has ended (" + trouble + "). "
                                + (remaining.isEmpty()
                                        ? "All is well."
                                        : "What remains: " + String.join(", ", remaining) + "."));
        json.addProperty("well", remaining.isEmpty());
        json.addProperty("event", begins ? "began" : "ended");
        json.addProperty("trouble", trouble);
        json.addProperty("task", task);
        json.addProperty("host", host);
        json.addProperty("time", time.truncatedTo(ChronoUnit.SECONDS).toString());
        json.addProperty("id", id.toString());
        return json.toString();
    }

    /**
     * Sets text that others may have chosen as code, which chats do not format. Some find mentions and links even there,
     * so the marks for those become look-alikes, or get an invisible character inside them.
     */
    static String quoted(String text) {
        String cut = text.codePointCount(0, text.length()) <= LONGEST_QUOTE
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTE)) + "…";
        String plain = cut.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ")
                .replace('`', '\'')
                .replace('<', '‹')
                .replace('>', '›')
                .replace('@', '＠')
                .replace('&', '＆')
                .replaceAll("(?i):(?=//)|www(?=\\.)|](?=\\()|\\\\$", "$0\u2060");
        return "`" + plain + "`";
    }
}
