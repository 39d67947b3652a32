package org.longshore.aci.call;

import java.util.List;
import org.longshore.config.Type;

/** One parameter of an action. Its default is as it would be written, and empty if there is none. */
public record Parameter<T>(String name, Type<T> type, String fallback, String help) {
    public static final Parameter<String> CONFIG_SECTION =
            text("ConfigSection", "The task. By default, the one whose root holds the reference.");
    public static final Parameter<List<String>> TASK_SECTIONS =
            list("TaskSections", "The tasks. By default, all that have ingestion enabled.");
    public static final Parameter<List<String>> IDENTIFIERS = list("Identifiers", "The documents, by identifier.");

    public static final Parameter<String> AFTER =
            text("After", "List only files that come after this one, as given by the attribute path.");
    public static final Parameter<Integer> PAGE_SIZE =
            new Parameter<>("MaxResults", Type.integer(1, 10_000), "1000", "List at most this many for each task.");

    public static final Parameter<String> REFERENCE = text("Reference", "The file or folder.");
    public static final Parameter<String> SENDER =
            new Parameter<>("Sender", Type.of("id", Parameter::senderId), "", "The id of a sending task.");

    private static String senderId(String text) {
        if (!text.matches("[0-9a-f]{16}")) {
            throw new IllegalArgumentException("expected 16 hex digits");
        }
        return text;
    }

    public static Parameter<String> text(String name, String help) {
        return new Parameter<>(name, Type.TEXT, "", help);
    }

    public static Parameter<List<String>> list(String name, String help) {
        return new Parameter<>(name, Type.TEXT.list(), "", help);
    }

    public static Parameter<Boolean> flag(String name, boolean fallback, String help) {
        return new Parameter<>(name, Type.BOOLEAN, fallback ? "True" : "False", help);
    }
}
