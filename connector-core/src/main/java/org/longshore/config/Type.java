package org.longshore.config;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How text becomes a setting's value.
 *
 * @param parser gets the text and the folder of its file; throws IllegalArgumentException to say what it expected
 * @param wrongSeparator present for a list: finds a semicolon that was meant as a comma
 */
public record Type<T>(String name, BiFunction<String, Path, T> parser, Optional<Pattern> wrongSeparator) {
    static final String COMMENT_OR_VALUE =
            "this could be a comment or a part of the value. Start a comment with a space and //,"
                    + " or put the whole value, or a list's item, in double quotes";

    /** A list of one item, which reads the same without its quotes, and may then end in a backslash. */
    private static final Pattern QUOTED = Pattern.compile("^\"(?!\\s)([^\",]+)(?<!\\s)\"$");

    private static final Pattern SIZE = Pattern.compile("([0-9]{1,18})\\s*(?:([kmgt])i?)?b?", Pattern.CASE_INSENSITIVE);

    public static final Type<String> TEXT = of("text", text -> text);
    public static final Type<Boolean> BOOLEAN = of("boolean", Type::truth);
    public static final Type<Duration> DURATION = of("duration", Times::duration);
    public static final Type<Long> BYTES = of("size", Type::bytes);
    public static final Type<Integer> PORT = integer(1, 65535);
    public static final Type<Path> PATH =
            new Type<>("path", (text, folder) -> folder.resolve(text).normalize());
    /** Read afresh at each use, so that a relative date moves with the clock. */
    public static final Type<Instant> DATE = of("date", text -> Times.date(text, Instant.now()));

    public static final Type<Pattern> REGEX = of("regex", Type::regex);

    public Type(String name, BiFunction<String, Path, T> parser) {
        this(name, parser, Optional.empty());
    }

    public static <T> Type<T> of(String name, Function<String, T> parser) {
        return new Type<>(name, (text, folder) -> parser.apply(text));
    }

    public static Type<Long> number(long least, long most) {
        return of("number", text -> {
            if (text.matches("-?[0-9]{1,18}") && Long.parseLong(text) >= least && Long.parseLong(text) <= most) {
                return Long.parseLong(text);
            }
            throw new IllegalArgumentException("expected a whole number from " + least + " to " + most);
        });
    }

    public static Type<Integer> integer(int least, int most) {
        return number(least, most).map(Long::intValue);
    }

    public static <E extends Enum<E>> Type<E> oneOf(Class<E> choices) {
        String names = Stream.of(choices.getEnumConstants())
                .map(E::toString)
                .map(name -> name.equals(name.toUpperCase(Locale.ROOT))
                        ? name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT)
                        : name)
                .collect(Collectors.joining(", "));
        return of(
                names,
                text -> Stream.of(choices.getEnumConstants())
                        .filter(choice -> choice.name().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("expected one of " + names)));
    }

    public Type<List<T>> list() {
        return list(";");
    }

    /** For items that may hold semicolons. The regex finds those that were meant as commas. */
    public Type<List<T>> list(String semicolon) {
        return new Type<>(
                name + " list",
                (text, folder) -> CommaList.split(text).stream()
                        .map(item -> parser.apply(item, folder))
                        .toList(),
                Optional.of(Pattern.compile(semicolon)));
    }

    public <R> Type<R> map(Function<T, R> next) {
        return new Type<>(name, parser.andThen(next), wrongSeparator);
    }

    public T read(Value value) {
        // A number cannot go on with " #2", so there that is a comment. A folder's name can, and we do not guess.
        if (!value.tail().isEmpty() && (takes(value, " #2") || takes(value, value.tail()))) {
            throw value.problem(COMMENT_OR_VALUE);
        }
        try {
            return parse(value.text(), value.folder());
        } catch (IllegalArgumentException e) {
            throw value.problem(String.valueOf(e.getMessage()));
        }
    }

    private boolean takes(Value value, String tail) {
        try {
            parse(value.text() + tail, value.folder());
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private T parse(String text, Path folder) {
        return parser.apply(
                wrongSeparator.isPresent() ? QUOTED.matcher(text).replaceFirst("$1") : Quotes.drop(text), folder);
    }

    public static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "on", "y", "yes", "1" -> true;
            case "false", "off", "n", "no", "0" -> false;
            default -> throw new IllegalArgumentException("expected True or False");
        };
    }

    private static long bytes(String text) {
        Matcher size = SIZE.matcher(text);
        if (size.matches()) {
            int shift = size.group(2) == null
                    ? 0
                    : 10 * (1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)));
            long count = Long.parseLong(size.group(1));
            if (count <= Long.MAX_VALUE >> shift) {
                return count << shift;
            }
        }
        throw new IllegalArgumentException("expected a size such as 4096, 64KB or 2GB");
    }

    private static Pattern regex(String text) {
        try {
            // A file name can hold a line break, and ".*" must still match it.
            return Pattern.compile(text, Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("not a regular expression: " + e.getDescription(), e);
        }
    }
}
