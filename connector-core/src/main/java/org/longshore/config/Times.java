package org.longshore.config;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Durations and dates, as config files and requests spell them. */
public final class Times {
    public static final DateTimeFormatter FOR_PEOPLE =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss z", Locale.ENGLISH).withZone(ZoneId.systemDefault());
    /** Sorts by time, and has no character that a store forbids. */
    public static final DateTimeFormatter IN_NAMES =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSSX").withZone(ZoneOffset.UTC);

    private static final Pattern AMOUNT = Pattern.compile("\\G\\s*([0-9]{1,12}(?:\\.[0-9]{1,9})?)\\s*([a-z]*)\\s*");
    private static final List<DateTimeFormatter> DATES = Stream.of(
                    "uuuu-MMM-d[ H:mm[:ss]]",
                    "uuuu-M-d[['T'][ ]H:mm[:ss][.SSS][XXX]]",
                    "uuuu/M/d[ H:mm[:ss]]",
                    "uuuuMMdd'T'HHmmss[X]",
                    "d MMM uuuu[ H:mm[:ss]]")
            .map(pattern -> new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
                    .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT))
            .toList();

    private Times() {}

    /** Such as {@code 500ms}, {@code 5m} or {@code 1 day 2 hours}. A bare number is seconds. */
    public static Duration duration(String text) {
        return sum(text, ChronoUnit.MINUTES);
    }

    /** A date (UTC unless it says otherwise), epoch seconds, or a time before or after {@code now}. */
    public static Instant date(String text, Instant now) {
        if (text.startsWith("-") || text.startsWith("+")) {
            // In the vendor's relative dates, m is a month and n a minute.
            Duration offset = sum(text.substring(1), ChronoUnit.MONTHS);
            return text.startsWith("-") ? now.minus(offset) : now.plus(offset);
        }
        if (text.matches("(19|20)[0-9]{2}[01][0-9][0-3][0-9]")) {
            throw new IllegalArgumentException("this could be a day or epoch seconds; write it as 2024-01-31");
        }
        if (text.matches("(19|20)[0-9]{2}")) {
            throw new IllegalArgumentException("this could be a year or epoch seconds; write it as " + text + "-01-01");
        }
        if (text.matches("[0-9]{1,11}")) {
            return Instant.ofEpochSecond(Long.parseLong(text));
        }
        // The last is how our own commands print a time.
        for (DateTimeFormatter format :
                Stream.concat(DATES.stream(), Stream.of(FOR_PEOPLE)).toList()) {
            try {
                return format.parse(text, Instant::from);
            } catch (DateTimeParseException e) {
                // Not this spelling; the next may fit.
            }
        }
        throw new IllegalArgumentException("expected a date with the year first, such as 2024-01-31 08:00:00, "
                + "epoch seconds, or a relative time such as -2w 3d");
    }

    private static Duration sum(String text, ChronoUnit meaningOfM) {
        Matcher amount = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
        double millis = 0;
        int end = 0;
        while (amount.find()) {
            millis += Double.parseDouble(amount.group(1))
                    * (double) unit(amount.group(2), meaningOfM).getDuration().toMillis();
            end = amount.end();
        }
        if (end == 0
                || end < text.length()
                || millis > (double) Duration.ofDays(100 * 366).toMillis()) {
            throw new IllegalArgumentException("expected a length of time such as 30s, 2h or 7d, under 100 years");
        }
        return Duration.ofMillis(Math.round(millis));
    }

    private static ChronoUnit unit(String name, ChronoUnit meaningOfM) {
        return switch (name) {
            case "ms", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
            case "", "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
            case "m" -> meaningOfM;
            case "n", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
            case "h", "hour", "hours" -> ChronoUnit.HOURS;
            case "d", "day", "days" -> ChronoUnit.DAYS;
            case "w", "week", "weeks" -> ChronoUnit.WEEKS;
            case "month", "months" -> ChronoUnit.MONTHS;
            case "y", "year", "years" -> ChronoUnit.YEARS;
            default -> throw new IllegalArgumentException(name + " is not a unit of time; use ms, s, min, h, d or w");
        };
    }

    /** The inverse of {@link #duration}, to the second, for messages. */
    public static String describe(Duration duration) {
        if (duration.toSeconds() == 0 && duration.toMillis() > 0) {
            return duration.toMillis() + "ms";
        }
        return duration.truncatedTo(ChronoUnit.SECONDS).toString().substring(2).toLowerCase(Locale.ROOT);
    }
}
