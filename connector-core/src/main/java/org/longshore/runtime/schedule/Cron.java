package org.longshore.runtime.schedule;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A cron expression, of crontab's five fields or Quartz's six or seven. The library is asked only about a clock that
 * never changes, because in a real zone it passes over a time that the clocks skip.
 *
 * @param hourly whether it runs in every hour, and so also in the one that the clocks repeat
 */
public record Cron(ExecutionTime times, boolean hourly) {
    public static Cron parse(String text) {
        String[] fields = text.strip().split("\\s+", -1);
        boolean crontab = fields.length == 5;
        try {
            CronParser parser = new CronParser(
                    CronDefinitionBuilder.instanceDefinitionFor(crontab ? CronType.UNIX : CronType.QUARTZ));
            return new Cron(
                    ExecutionTime.forCron(parser.parse(text).validate()),
                    fields[crontab ? 1 : 2].matches("\\*|[*0]/1|0-23(/1)?"));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "expected crontab's five fields, as in */5 * * * *, or Quartz syntax, which starts with the seconds"
                            + " and has ? for one of its days, as in 0 0/5 * * * ? (" + e.getMessage() + ")",
                    e);
        }
    }

    /** The first of its times that is later than this one. */
    public Optional<ZonedDateTime> next(ZonedDateTime after) {
        if (hourly) {
            return nextInEveryHour(after, after.toLocalDateTime());
        }
        return WallClock.firstAfter(
                after,
                Stream.iterate(
                                following(after.toLocalDateTime()),
                                Optional::isPresent,
                                time -> time.flatMap(this::following))
                        .map(Optional::orElseThrow));
    }

    /** Follows the clock as it reads at the moment {@code from}, and starts anew where it is changed. */
    private Optional<ZonedDateTime> nextInEveryHour(ZonedDateTime from, LocalDateTime after) {
        ZoneOffsetTransition change = from.getZone().getRules().nextTransition(from.toInstant());
        return following(after)
                .flatMap(time -> change == null || time.isBefore(change.getDateTimeBefore())
                        ? Optional.of(ZonedDateTime.ofInstant(time, from.getOffset(), from.getZone()))
                        : nextInEveryHour(
                                change.getInstant().atZone(from.getZone()),
                                change.getDateTimeAfter().minusSeconds(1)));
    }

    private Optional<LocalDateTime> following(LocalDateTime time) {
        return times.nextExecution(time.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneOffset.UTC))
                .map(ZonedDateTime::toLocalDateTime);
    }
}
