package org.longshore.runtime.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.longshore.config.ConfigException;
import org.longshore.config.Times;
import org.longshore.plan.SyncOptions;
import org.longshore.plan.SyncSettings;
import org.longshore.runtime.job.Job;
import org.longshore.runtime.job.Jobs;
import org.longshore.scan.Filter;
import org.longshore.scan.Scanner;
import org.longshore.spi.Changes;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.task.Threads;
import org.longshore.wire.Count;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lands the files that a store says have changed, each once it has been still for SettleTime. */
public final class Watcher {
    private static final Logger LOG = LoggerFactory.getLogger("log.synchronize");
    private static final int MOST_PENDING = 100_000;
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration AFTER_OUTAGE = Duration.ofSeconds(5);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

    private final Task task;
    private final BiConsumer<SyncOptions, Job> run;
    private final Jobs jobs;
    private final BooleanSupplier stopping;
    private final Duration afterFailure;
    private final Map<Location, Instant> due = new HashMap<>();
    private volatile @Nullable Thread thread;
    /** Stays until a new watch has caught up, or the same failure would hide behind each new start. */
    private volatile Optional<String> failure = Optional.empty();

    private volatile Optional<String> unwatched = Optional.empty();
    /** Since when the store has owed an answer. A mount that hangs holds it for good. */
    private volatile Optional<Instant> asked = Optional.empty();

    private volatile boolean ended;

    /** {@code run} makes a run of the task, in its turn. */
    public Watcher(Task task, BiConsumer<SyncOptions, Job> run, Jobs jobs, BooleanSupplier stopping) {
        this(task, run, jobs, stopping, AFTER_FAILURE);
    }

    Watcher(Task task, BiConsumer<SyncOptions, Job> run, Jobs jobs, BooleanSupplier stopping, Duration afterFailure) {
        this.afterFailure = afterFailure;
        this.task = task;
        this.run = run;
        this.jobs = jobs;
        this.stopping = () -> ended || stopping.getAsBoolean();
    }

    public static boolean watches(Task task) {
        return task.settings().get(SyncSettings.ENABLED) && task.settings().get(SyncSettings.WATCH);
    }

    public void start() {
        if (watches(task)) {
            Thread started = Threads.named("watch").newThread(this::watch);
            started.start();
            thread = started;
        }
    }

    public void stop() {
        ended = true;
    }

    public Task task() {
        return task;
    }

    /** Why files that should land at once are waiting for the schedule. */
    public Optional<String> trouble() {
        Thread watching = thread;
        if (watching != null && !watching.isAlive()) {
            return Optional.of("the watch has ended; restart the connector");
        }
        return failure.or(() -> unwatched)
                .or(() -> asked.filter(since -> since.plus(LONGEST_SILENCE).isBefore(task.now()))
                        .map(since -> "the watch has waited for its folders since " + Times.FOR_PEOPLE.format(since)));
    }

    /** Whatever ends a watch, another begins, and that scans the roots for what was missed. */
    private void watch() {
        while (!stopping.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
            try {
                follow();
            } catch (Control.Stopped stopped) {
                LOG.debug("{}: the watch was stopped", task.key());
            } catch (RuntimeException | Error e) {
                failure = Optional.of("the watch failed: " + Failure.reasonOf(e));
                LOG.error("{}: the watch failed, and begins again in {}", task.key(), Times.describe(afterFailure), e);
                task.environment().sleep(afterFailure, new Control());
            }
        }
    }

    private void follow() {
        Filter filter = new Filter(task);
        AtomicReference<Scanner> scanner = new AtomicReference<>(new Scanner(task, filter));
        Duration settleTime = task.settings().get(SyncSettings.SETTLE_TIME);
        try (Changes changes = task.store().watch(folder -> {
            // A root that is watched anew may lead to another folder, with our own files at other paths.
            if (task.namespace().roots().contains(folder)) {
                scanner.set(new Scanner(task, filter));
            }
            return !requireNonNull(scanner.get()).hides(folder)
                    && filter.excludesFolder(folder).isEmpty();
        })) {
            while (!stopping.getAsBoolean()) {
                asked = Optional.of(task.now());
                List<Location> news = changes.next(POLL);
                asked = Optional.empty();
                unwatched = changes.trouble();
                expect(
                        news.stream()
                                .filter(location ->
                                        !requireNonNull(scanner.get()).hides(location))
                                .toList(),
                        settleTime);
                landSettled();
            }
        }
    }

    private void landSettled() {
        Instant now = task.now();
        List<Location> settled = due.keySet().stream()
                .filter(location -> requireNonNull(due.get(location)).isBefore(now))
                .toList();
        settled.forEach(due::remove);
        if (!settled.isEmpty() && !land(outermost(settled))) {
            expect(settled, AFTER_OUTAGE);
        }
        if (!settled.isEmpty() || due.isEmpty()) {
            failure = Optional.empty();
        }
    }

    private void expect(List<Location> changed, Duration wait) {
        boolean tooMany = due.size() + changed.size() > MOST_PENDING;
        if (tooMany) {
            due.clear();
        }
        (tooMany ? task.namespace().roots() : changed)
                .forEach(location -> due.put(location, task.now().plus(wait)));
    }

    /** Leaves out what the scan of a listed folder will find anyway. */
    private List<Location> outermost(List<Location> locations) {
        Set<Location> all = Set.copyOf(locations);
        return locations.stream()
                .filter(location -> task.namespace().roots().contains(location)
                        || Stream.iterate(location.parent(), folder -> !folder.equals(Location.TOP), Location::parent)
                                .noneMatch(all::contains))
                .toList();
    }

    /** False if they must be tried again. */
    private boolean land(List<Location> changed) {
        Job job = jobs.direct("", "Synchronize");
        try {
            jobs.run(job, List.of(task), () -> run.accept(SyncOptions.changed(changed), job));
        } catch (Control.Stopped stopped) {
            // The files wait for the next sync. A watch that began again would scan the roots, and so undo the stop.
            return true;
        } catch (Failure | ConfigException e) {
            LOG.warn("{}: {}", task.key(), e.getMessage());
            return false;
        }
        return job.report().total(Count.UNAVAILABLE) == 0;
    }
}
