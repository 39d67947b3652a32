package org.longshore.audit.history;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.longshore.config.Times;
import org.longshore.spi.Failure;

/** The time that a user means by a date: all of a day, or all of a second. It includes both of its ends. */
public record TimeSpan(Instant first, Instant last) {
    public static final TimeSpan ALWAYS = new TimeSpan(Instant.EPOCH, Instant.parse("9999-12-31T23:59:59.999Z"));

    /** A relative time, epoch seconds, or a date with a time of day. */
    private static final Pattern MOMENT = Pattern.compile("[-+].*|[0-9]+|.*:.*|[0-9]{8}[Tt].*");

    /** Reads a date of the config, {@code today}, {@code yesterday} or a day of the week. Days are those of UTC. */
    public static TimeSpan parse(String text, Instant now) {
        Optional<LocalDate> day = dayNamed(text, LocalDate.ofInstant(now, ZoneOffset.UTC));
        Instant first = day.map(named -> named.atStartOfDay(ZoneOffset.UTC).toInstant())
                .orElseGet(() -> Times.date(text, now))
                .truncatedTo(ChronoUnit.MILLIS);
        if (!MOMENT.matcher(text).matches()) {
            return new TimeSpan(first, first.plus(Duration.ofDays(1)).minusMillis(1));
        }
        return new TimeSpan(first, first.with(ChronoField.MILLI_OF_SECOND, 999));
    }

    /** The whole day on which this starts. */
    public TimeSpan day() {
        Instant start = first.truncatedTo(ChronoUnit.DAYS);
        return new TimeSpan(start, start.plus(Duration.ofDays(1)).minusMillis(1));
    }

    /** From the start of one span to the end of another. */
    public static TimeSpan between(TimeSpan since, TimeSpan until) {
        if (since.first().isAfter(until.last())) {
            throw Failure.invalid("since (" + since.first() + ") is later than until (" + until.last()
                    + "), so nothing could be listed");
        }
        return new TimeSpan(since.first(), until.last());
    }

    /** A day of the week is the last such day before today. */
    private static Optional<LocalDate> dayNamed(String text, LocalDate today) {
        String name = text.toUpperCase(Locale.ROOT).replaceFirst("^LAST\\s+", "");
        return switch (name) {
            case "TODAY" -> Optional.of(today);
            case "YESTERDAY" -> Optional.of(today.minusDays(1));
            default ->
                Stream.of(DayOfWeek.values())
                        .filter(day -> name.length() >= 3 && day.name().startsWith(name))
                        .findFirst()
                        .map(day -> today.with(TemporalAdjusters.previous(day)));
        };
    }
}
