package org.longshore.runtime.schedule;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.longshore.plan.SyncSettings;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.spi.Environment;
import org.longshore.task.Task;

/** Queues each task's Synchronize at its times. A time that comes while the last run is unfinished is passed over. */
public final class Scheduler {

    private final Predicate<Task> startRun;
    private final Supplier<ZonedDateTime> clock;
    private final BiConsumer<Duration, Runnable> timer;
    private final Map<String, Instant> nextRuns = new ConcurrentHashMap<>();
    private final Map<String, Schedule> schedules = new ConcurrentHashMap<>();

    public static Scheduler on(ActionQueue queue, ScheduledExecutorService executor, Environment environment) {
        BiConsumer<Duration, Runnable> timer = (delay, run) -> {
            var unused = executor.schedule(run, delay.toMillis() + 1, TimeUnit.MILLISECONDS);
        };
        return new Scheduler(
                new ScheduledRuns(queue, timer)::start, () -> environment.now().atZone(ZoneId.systemDefault()), timer);
    }

    /** A run for which {@code startRun} says false does not count as a cycle. */
    Scheduler(Predicate<Task> startRun, Supplier<ZonedDateTime> clock, BiConsumer<Duration, Runnable> timer) {
        this.startRun = startRun;
        this.clock = clock;
        this.timer = timer;
    }

    public synchronized void stop(Task task) {
        schedules.remove(task.key());
        nextRuns.remove(task.key());
    }

    public synchronized void start(Task task) {
        if (task.settings().get(Schedule.ENABLED) && task.settings().get(SyncSettings.ENABLED)) {
            Schedule schedule = new Schedule(task.settings(), clock.get());
            schedules.put(task.key(), schedule);
            plan(task, schedule, schedule.first(), task.settings().get(Schedule.CYCLES));
        }
    }

    /** Queues a run outside the schedule, unless one is unfinished. */
    public void runNow(Task task) {
        var unused = startRun.test(task);
    }

    public Optional<Instant> nextRun(Task task) {
        return Optional.ofNullable(nextRuns.get(task.key()));
    }

    private synchronized void runAndPlan(Task task, Schedule schedule, ZonedDateTime due, int cyclesLeft) {
        if (schedule.equals(schedules.get(task.key()))) {
            int left = startRun.test(task) && cyclesLeft > 0 ? cyclesLeft - 1 : cyclesLeft;
            plan(task, schedule, schedule.next(due, clock.get()), left);
        }
    }

    private void plan(Task task, Schedule schedule, Optional<ZonedDateTime> time, int cyclesLeft) {
        nextRuns.remove(task.key());
        time.filter(due -> cyclesLeft != 0).ifPresent(due -> {
            nextRuns.put(task.key(), due.toInstant());
            timer.accept(Duration.between(clock.get(), due), () -> runAndPlan(task, schedule, due, cyclesLeft));
        });
    }
}
