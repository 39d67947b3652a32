package org.longshore.config;

import java.util.Locale;
import java.util.regex.Pattern;

/** Judges by its words whether a key that nothing reads was meant to leave files out. */
public final class FilterKeys {
    public static final String ADVICE =
            "Use a filter such as DirectoryFileMatch, PathMustHaveRegex or PathCantHaveRegex";

    private static final Pattern BOUND = Pattern.compile("(min|max)(imum)?(file)?(size|age|depth|date)"
            + "|(size|fileage|depth)(min|max|limit)|(modified|created|accessed|changed)(since|before|after)"
            + "|(older|newer|larger|smaller)than");
    private static final Pattern LEAVES_OUT = Pattern.compile("exclu[ds]|cann?o?thave|mustnot|nocrawl"
            + "|(black|deny|block)list|^(skip|ignore)[0-9]*$"
            + "|(skip|ignore).*(file|dir|folder|path|name|hidden|empty|list|ext|regex|pattern|match|filter)");
    private static final Pattern TAKES = Pattern.compile("inclu[ds]|recurs");
    private static final Pattern SELECTS = Pattern.compile("regex|match|filter|musthave|wildcard|pattern|glob(?!al)"
            + "|extension|suffix|file(name)?(mask|spec|type)|(white|allow)list");

    private static final Pattern ON = Pattern.compile("true|on|y|yes|1");
    private static final Pattern OFF = Pattern.compile("false|off|n|no|0|none");
    private static final Pattern EVERYTHING = Pattern.compile("\\^?\\(?\\.[*+]\\)?\\$?|\\*+(/\\*+)?|\\*\\.\\*");
    private static final Pattern NOTHING = Pattern.compile("\\^\\$|\\$\\^|\\(\\?!\\)");

    private FilterKeys() {}

    /** False also if its value lets everything through, since nothing is then lost by ignoring it. */
    public static boolean wouldLeaveFilesOut(Value value) {
        String key = value.key().toLowerCase(Locale.ROOT).replaceAll("[-_. ]", "");
        String text = Quotes.drop(value.text()).toLowerCase(Locale.ROOT);
        // A key such as RegexCaseSensitive only tunes a filter.
        if (text.isEmpty() || key.contains("sensitive") || key.endsWith("case")) {
            return false;
        }
        if (BOUND.matcher(key).find()) {
            return !text.equals("0") && !text.equals("-1");
        }
        if (LEAVES_OUT.matcher(key).find()) {
            return !is(OFF, text) && !is(NOTHING, text);
        }
        if (TAKES.matcher(key).find()) {
            return !is(ON, text) && !is(EVERYTHING, text);
        }
        return SELECTS.matcher(key).find() && !is(OFF, text) && !is(EVERYTHING, text);
    }

    private static boolean is(Pattern kind, String text) {
        return kind.matcher(text).matches();
    }
}
