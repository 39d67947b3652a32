package org.longshore.runtime.job;

import com.google.common.collect.MapMaker;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.longshore.spi.Control;
import org.longshore.spi.Environment;
import org.longshore.spi.Store;
import org.longshore.task.Task;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Progress;

/** The fetch actions that are running now, queued or not. */
public final class Jobs {
    private static final Duration TURN_POLL = Duration.ofMillis(100);
    /** The actions that work on a sending task's ledger. */
    public static final Set<String> RUNS = Set.of("Synchronize", "Retry", "Verify");

    private static final Set<String> WRITING = Set.of("Insert", "Update", "Delete");

    /** Each with the tasks that it may touch. */
    private final Map<Job, List<Task>> running = new LinkedHashMap<>();

    private final Map<String, Job> turns = new ConcurrentHashMap<>();
    private final CallCounts calls = new CallCounts();

    /** The stores of the tasks that a reload has changed or removed. A request's copy of a task has the same store. */
    private final Set<Store> outdated =
            Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

    private final Environment environment;
    private volatile boolean draining;

    public Jobs(Environment environment) {
        this.environment = environment;
    }

    /** A job for a queued request. The keeper stores its result, if it commits one before its end. */
    public Job queued(String token, String action, Consumer<FetchResult> keeper) {
        return new Job(token, token, action, environment.now(), keeper);
    }

    /** A job that ends with this process. It can be found by its label while it runs. */
    public Job direct(String label, String action) {
        return new Job(label, environment.newId().toString(), action, environment.now(), result -> {});
    }

    public void run(Job job, List<Task> tasks, Runnable work) {
        enter(job, tasks);
        try {
            work.run();
        } finally {
            leave(job);
        }
    }

    /** Runs work that reads or changes a task's whole ledger. Such runs of one task never overlap. */
    public void inTurn(Task task, Job job, Runnable work) {
        while (turns.putIfAbsent(task.key(), job) != null) {
            job.report().activity(Progress.HELD_UP + "a run of " + task.name() + " is under way");
            environment.sleep(TURN_POLL, job.control());
        }
        try {
            job.report().activity("");
            if (draining) {
                job.control().stop();
            }
            if (outdated.contains(task.store())) {
                job.stopAsOutdated();
            }
            job.control().checkpoint();
            work.run();
        } finally {
            turns.remove(task.key());
        }
    }

    public synchronized Optional<Job> find(String token) {
        return running.keySet().stream()
                .filter(job -> job.token().equals(token))
                .findFirst();
    }

    public CallCounts calls() {
        return calls;
    }

    /** Stops the task's run after its batches in flight, and lets no other begin under these settings. */
    public void retire(Task task) {
        outdated.add(task.store());
        turnOf(task.key()).ifPresent(Job::stopAsOutdated);
    }

    public Optional<Job> turnOf(String task) {
        return Optional.ofNullable(turns.get(task));
    }

    /** The job that has the task's turn or, failing that, the oldest one that writes to it. */
    public synchronized Optional<Job> workingOn(Task task) {
        return turnOf(task.key())
                .or(() -> running.entrySet().stream()
                        .filter(job -> WRITING.contains(job.getKey().action())
                                && job.getValue().stream().map(Task::key).anyMatch(task.key()::equals))
                        .map(Map.Entry::getKey)
                        .findFirst());
    }

    /** Stops the task's runs, and those that wait for their turn. */
    public synchronized void stopRuns(Task task) {
        running.forEach((job, tasks) -> {
            if (RUNS.contains(job.action()) && tasks.contains(task)) {
                job.control().stop();
            }
        });
        turnOf(task.key()).ifPresent(job -> job.control().stop());
    }

    private synchronized void enter(Job job, List<Task> tasks) {
        if (draining) {
            throw new Control.Stopped();
        }
        running.put(job, tasks);
    }

    private synchronized void leave(Job job) {
        running.remove(job);
        notifyAll();
    }

    public synchronized void awaitEnd() {
        try {
            while (!running.isEmpty()) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Control.interrupted();
        }
    }

    /** Stops whole-ledger runs after their batches in flight, and waits for those and all other jobs. */
    public synchronized void drain(Duration longest) {
        if (draining) {
            return;
        }
        draining = true;
        turns.values().forEach(job -> job.control().stop());
        long end = System.nanoTime() + longest.toNanos();
        try {
            while (!running.isEmpty() && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
