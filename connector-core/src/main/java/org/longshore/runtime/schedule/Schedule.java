package org.longshore.runtime.schedule;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.stream.Stream;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;

/** When a task runs, in the machine's time zone, for a connector that started at that moment. */
public record Schedule(Settings task, ZonedDateTime started) {
    private static final Duration SHORTEST_REPEAT = Duration.ofMillis(100);

    static final Setting<Boolean> ENABLED = Setting.of(
            Scope.TASK,
            "EnableScheduledTasks",
            Type.BOOLEAN,
            "True",
            "Whether serve synchronizes each task that has ingestion enabled, on its schedule.");
    static final Setting<Optional<LocalTime>> START = Setting.of(
            Scope.TASK,
            "ScheduleStartTime",
            Type.of("time of day", Schedule::timeOfDay),
            "now",
            "The first run: now, or HH:MM[:SS].");
    static final Setting<Duration> REPEAT = Setting.of(
            Scope.TASK,
            "ScheduleRepeatSecs",
            Type.DURATION.map(Schedule::repeat),
            "86400",
            "The time from the start of one scheduled run to the start of the next.");
    static final Setting<Integer> CYCLES = Setting.of(
            Scope.TASK,
            "ScheduleCycles",
            Type.integer(-1, Integer.MAX_VALUE),
            "-1",
            "How many scheduled runs there are, or -1 for no end.");
    static final Setting<Cron> CRON = Setting.of(
            Scope.TASK,
            "ScheduleCron",
            Type.of("cron", Cron::parse),
            "",
            "Times as crontab's five fields or in Quartz syntax: */5 * * * * and 0 0/5 * * * ? are every five minutes. It replaces ScheduleStartTime and ScheduleRepeatSecs.");

    Optional<ZonedDateTime> first() {
        if (task.find(CRON).isPresent()) {
            return next(started, started);
        }
        return task.get(START).isEmpty()
                ? Optional.of(started)
                : WallClock.firstAfter(started.minusNanos(1), Stream.of(origin()))
                        // In the hour that the clocks repeat, the time may still come a second time.
                        .or(() -> Optional.of(origin().atZone(started.getZone()).withLaterOffsetAtOverlap()));
    }

    /** The run after the one that was due at {@code last}. Times that have already passed are left out. */
    Optional<ZonedDateTime> next(ZonedDateTime last, ZonedDateTime now) {
        ZonedDateTime after = now.isBefore(last) ? last : now;
        Optional<Cron> cron = task.find(CRON);
        if (cron.isPresent()) {
            return cron.get().next(after);
        }
        Duration repeat = task.get(REPEAT);
        if (!keepsToTheClock(repeat)) {
            return Optional.of(
                    last.plus(repeat.multipliedBy(Duration.between(last, after).dividedBy(repeat) + 1)));
        }
        // Counted from the origin, so that a run that the clocks have moved does not move those after it.
        long passed =
                Math.max(0, Duration.between(origin(), after.toLocalDateTime()).dividedBy(repeat));
        return WallClock.firstAfter(
                after, Stream.iterate(origin().plus(repeat.multipliedBy(passed)), time -> time.plus(repeat)));
    }

    /** The first run's time on the clock. */
    private LocalDateTime origin() {
        LocalDateTime now = started.toLocalDateTime();
        return task.get(START)
                .map(now::with)
                .map(today -> today.isBefore(now) ? today.plusDays(1) : today)
                .orElse(now);
    }

    /** Runs that are an hour apart or less go on through a change of the clocks, with no pause. */
    private boolean keepsToTheClock(Duration repeat) {
        return repeat.equals(Duration.ofDays(repeat.toDays()))
                || (task.get(START).isPresent() && repeat.compareTo(Duration.ofHours(1)) > 0);
    }

    private static Optional<LocalTime> timeOfDay(String text) {
        try {
            return text.equalsIgnoreCase("now")
                    ? Optional.empty()
                    : Optional.of(LocalTime.parse(text, DateTimeFormatter.ofPattern("H:mm[:ss]")));
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("expected now, or a time such as 02:30", e);
        }
    }

    private static Duration repeat(Duration repeat) {
        if (repeat.compareTo(SHORTEST_REPEAT) < 0) {
            throw new IllegalArgumentException("expected at least 100ms; for a single run, set ScheduleCycles=1");
        }
        return repeat;
    }
}
