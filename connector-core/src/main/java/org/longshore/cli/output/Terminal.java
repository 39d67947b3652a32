package org.longshore.cli.output;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints lines that may hold file names, which must not move the cursor or forge a line. */
public final class Terminal {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028\\u2029]");

    private Terminal() {}

    public static void say(String line) {
        System.out.println(visible(line));
    }

    public static void complain(String line) {
        System.err.println(visible(line));
    }

    public static String visible(String text) {
        return CONTROL.matcher(text)
                .replaceAll(control -> Matcher.quoteReplacement(
                        switch (control.group()) {
                            case "\n" -> "\\n";
                            case "\r" -> "\\r";
                            case "\t" -> "\\t";
                            default ->
                                "\\u"
                                        + HexFormat.of()
                                                .toHexDigits(control.group().charAt(0));
                        }));
    }
}
