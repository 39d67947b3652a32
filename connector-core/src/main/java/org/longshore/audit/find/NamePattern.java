package org.longshore.audit.find;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * What a person types to find files. It matches a path that has its names in a row, so a folder matches the files below
 * it. Letter case and the Unicode spelling of accents do not count, and {@code *} and {@code ?} are wildcards within a name.
 *
 * @param anchored whether the names must start at the top, as those of an absolute path do
 */
public record NamePattern(List<String> names, boolean anchored) {
    private static final Pattern ORIGIN = Pattern.compile("^[a-zA-Z][a-zA-Z0-9+.-]+:(//[^/]*|(?=/))");
    private static final CharMatcher AROUND =
            CharMatcher.whitespace().or(CharMatcher.anyOf("\"'`\u2018\u2019\u201c\u201d\u200b\ufeff"));
    private static final Splitter NAMES = Splitter.on('/').omitEmptyStrings();
    private static final Splitter PLAIN_PARTS = Splitter.onPattern("[^a-z0-9._ -]");

    public static NamePattern of(String text) {
        String path = ORIGIN.matcher(text).replaceFirst("");
        return new NamePattern(
                namesOf(path).stream().filter(name -> !name.equals(".")).toList(), path.startsWith("/"));
    }

    /** The text as it was typed, then without the blanks and quotes that pasting adds, then in each Unicode spelling. */
    public static List<String> spellings(String typed) {
        String bare = bare(typed);
        return Stream.of(
                        typed,
                        bare,
                        Normalizer.normalize(bare, Normalizer.Form.NFC),
                        Normalizer.normalize(bare, Normalizer.Form.NFD))
                .filter(text -> !text.isEmpty())
                .distinct()
                .toList();
    }

    public static String bare(String typed) {
        return AROUND.trimFrom(typed);
    }

    /** One spelling for all that a person would call the same name. A colon is {@code %3A} in HDFS. */
    public static String fold(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT)
                .replace("%3a", ":");
    }

    private static List<String> namesOf(String path) {
        return NAMES.splitToList(fold(path));
    }

    public boolean matches(String pathOrReference) {
        List<String> path = namesOf(ORIGIN.matcher(pathOrReference).replaceFirst(""));
        int lastStart = path.size() - names.size();
        return IntStream.rangeClosed(0, anchored ? Math.min(0, lastStart) : lastStart)
                .anyMatch(start -> IntStream.range(0, names.size())
                        .allMatch(i -> FilenameUtils.wildcardMatch(path.get(start + i), names.get(i))));
    }

    boolean mayMatchBelow(String pathOrReference) {
        String folder = ORIGIN.matcher(pathOrReference).replaceFirst("");
        return !anchored
                || new NamePattern(
                                names.subList(
                                        0,
                                        Math.min(names.size(), namesOf(folder).size())),
                                true)
                        .matches(folder);
    }

    /** For a single name: the pattern of the names that contain it. */
    Optional<NamePattern> asPartOfAName() {
        return names.size() == 1 && !anchored && CharMatcher.anyOf("*?").matchesNoneOf(names.get(0))
                ? Optional.of(new NamePattern(List.of("*" + names.get(0) + "*"), false))
                : Optional.empty();
    }

    /** Text that every match contains in some letter case, by which the state file can pass over most rows. */
    String plainPart() {
        return Lists.reverse(names).stream()
                .flatMap(PLAIN_PARTS::splitToStream)
                .max(Comparator.comparingInt(String::length))
                .orElse("");
    }
}
