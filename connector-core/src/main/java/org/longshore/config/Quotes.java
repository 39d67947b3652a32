package org.longshore.config;

import java.util.regex.Pattern;

/** Double quotes, which make a value or a list's item literal. Inside them, {@code \"} is a quote. */
final class Quotes {
    /** What {@link #mask} puts in place of each character of a quoted item. */
    static final String MASK = "\0";

    private static final Pattern ITEM = Pattern.compile("(^|,)(\\s*+)\"(.*?)(?<!\\\\)\"", Pattern.DOTALL);
    private static final Pattern BARE_QUOTE = Pattern.compile("(?<!\\\\)\"");
    /** A value of one item may end in a backslash. */
    private static final Pattern WINDOWS_FOLDER = Pattern.compile("^\"[^\",]*\\\\\"");

    private Quotes() {}

    /** Text of the same length in which quoted items are blanked out, so that a search passes over them. */
    static String mask(String text) {
        String masked = ITEM.matcher(text)
                .replaceAll(item -> "$1$2" + MASK.repeat(item.group(3).length() + 2));
        return masked.equals(text)
                ? WINDOWS_FOLDER
                        .matcher(text)
                        .replaceFirst(folder -> MASK.repeat(folder.group().length()))
                : masked;
    }

    /** The text without the quotes around the whole of it, if it has those. */
    static String drop(String text) {
        if (text.length() < 2 || !text.startsWith("\"") || !text.endsWith("\"")) {
            return text;
        }
        String inner = text.substring(1, text.length() - 1);
        return BARE_QUOTE.matcher(inner).find() ? text : inner.replace("\\\"", "\"");
    }
}
