package org.longshore.audit.history;

import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A name or path with {@code *} and {@code ?} as wildcards. An accented letter matches in either of its Unicode spellings.
 *
 * <p>With no slash, it is a file's name. Otherwise it is the path of a file or of a folder above it. Such a path may start
 * at any folder, unless it starts with a slash or a scheme.
 */
public final class FilePattern {
    private static final Pattern SCHEME_AND_HOST = Pattern.compile("^[A-Za-z][\\w+.-]+:(//[^/]*)?(?=/)");

    private final boolean isName;
    private final Pattern regex;

    public FilePattern(String text, boolean anyCase) {
        String pattern = composed(text);
        isName = !pattern.contains("/");
        boolean isWhole =
                pattern.startsWith("/") || SCHEME_AND_HOST.matcher(pattern).find();
        // A path is tested with a slash at its end, so that one expression finds a file and the files of a folder.
        String wildcards = isName ? pattern : (isWhole ? "" : "*/") + pattern + (pattern.endsWith("/") ? "*" : "/*");
        regex = Pattern.compile(
                regexOf(wildcards), Pattern.DOTALL | (anyCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0));
    }

    /** Tests a path or a reference. */
    public boolean matches(String reference) {
        if (isName) {
            return regex.matcher(composed(reference.substring(reference.lastIndexOf('/') + 1)))
                    .matches();
        }
        String whole = composed(reference) + "/";
        return regex.matcher(whole).matches()
                || regex.matcher(SCHEME_AND_HOST.matcher(whole).replaceFirst(""))
                        .matches();
    }

    /** Each part between two stars takes its first match and keeps it, so many stars cannot make a search slow. */
    private static String regexOf(String wildcards) {
        List<String> parts = Stream.of(wildcards.split("\\*", -1))
                .map(part -> Pattern.quote(part).replace("?", "\\E.\\Q"))
                .toList();
        StringBuilder regex = new StringBuilder(parts.get(0));
        for (int i = 1; i < parts.size(); i++) {
            regex.append(i < parts.size() - 1 ? "(?>.*?" + parts.get(i) + ")" : ".*" + parts.get(i));
        }
        return regex.toString();
    }

    private static String composed(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }
}
