package org.longshore.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What follows an equals sign, without its comment.
 *
 * @param tail what may be a comment or more of the value; see {@link Value#tail}
 */
record Commented(String text, String tail) {
    /** A semicolon before a quote was meant to separate items. */
    private static final String MARK = "(#|;(?!\\s*\"))";

    private static final Pattern COMMENT = Pattern.compile(String.join(
            "|",
            // After a comma, two slashes with no space behind them start a UNC path.
            "(?<=[^,=\\s])\\s++//",
            "(?<!\\s)\\s++//(?!\\S)",
            // In place of a value, and after a closing quote, any mark starts one.
            "^(//|#|;)\\s",
            "(?<=" + Quotes.MASK + ")\\s++" + MARK));
    private static final Pattern TAIL = Pattern.compile("(?<!\\s)\\s++" + MARK + "|//\\s");

    static Commented split(String written) {
        if (written.matches("\\s+//")) {
            return new Commented("", "");
        }
        String text = written.strip();
        String masked = Quotes.mask(text);
        int end = find(COMMENT, masked);
        int tail = find(TAIL, masked.substring(0, end));
        return new Commented(text.substring(0, tail), text.substring(tail, end));
    }

    private static int find(Pattern mark, String text) {
        Matcher found = mark.matcher(text);
        return found.find() ? found.start() : text.length();
    }
}
