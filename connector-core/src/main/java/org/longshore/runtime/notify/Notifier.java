package org.longshore.runtime.notify;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.state.Database;
import org.longshore.state.Facts;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.task.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns changes in a task's troubles into notices, and sends them in order. Each webhook is served by a thread of its own,
 * so one that is slow holds up nothing but its own notices.
 */
public final class Notifier {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(20);
    private static final String PATIENCE = "notice patience";
    private static final long LEAST_PATIENCE_SECONDS = 2;
    private static final long MOST_PATIENCE_SECONDS = 10;

    /**
     * How one attempt to send a webhook's notices has ended.
     *
     * @param refusal empty if the listener took them all
     */
    private record Attempt(Optional<String> refusal, Instant ended, Duration pause) {}

    private final Database database;
    private final Notices notices;
    private final Environment environment;
    private final Map<Webhook, CompletableFuture<Attempt>> attempts = new HashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("notify"));

    public Notifier(Database database, Environment environment) {
        this.database = database;
        this.environment = environment;
        notices = new Notices(database);
    }

    public static boolean isWantedBy(Task task) {
        return task.settings().find(Webhook.URL).isPresent();
    }

    /** How many of the task's notices its listener has not taken yet. */
    public static long waiting(Database database, Task task) {
        return new Notices(database).count(task.key());
    }

    /** The kinds of trouble whose beginning has been recorded, and whose end has not. */
    public Set<String> announced(Task task) {
        return Set.copyOf(notices.announced(task.key()));
    }

    /**
     * Records a notice for each change.
     *
     * @param present each kind of trouble that the task has
     * @param beginning those to announce now, with what is wrong
     */
    public void record(Task task, List<String> present, Map<String, String> beginning) {
        database.transaction(() -> {
            beginning.forEach((kind, reason) -> notices.add(task.key(), notice(task, kind, true, reason, present)));
            notices.announced(task.key()).stream()
                    .filter(kind -> !present.contains(kind))
                    .forEach(kind -> notices.add(task.key(), notice(task, kind, false, "", present)));
        });
    }

    private Notice notice(Task task, String kind, boolean begins, String reason, List<String> present) {
        return new Notice(
                environment.newId(), environment.now(), State.hostName(), task.name(), kind, begins, reason, present);
    }

    /** Starts to send what is waiting, and returns at once. A listener that has refused is left alone for a pause. */
    public void send(List<Task> tasks) {
        start(tasks, true);
    }

    private synchronized List<CompletableFuture<Attempt>> start(List<Task> tasks, boolean keepPauses) {
        Map<Webhook, Set<String>> senders = new HashMap<>();
        for (Task task : tasks) {
            task.settings()
                    .find(Webhook.URL)
                    .filter(webhook -> notices.count(task.key()) > 0)
                    .ifPresent(webhook -> senders.computeIfAbsent(webhook, absent -> new TreeSet<>())
                            .add(task.key()));
        }
        senders.forEach((webhook, keys) -> {
            Attempt last = attempts.containsKey(webhook)
                    ? attempts.get(webhook).getNow(null)
                    : new Attempt(Optional.empty(), Instant.EPOCH, Duration.ZERO);
            if (last != null && !threads.isShutdown() && !(keepPauses && isPausing(last))) {
                attempts.put(webhook, CompletableFuture.supplyAsync(() -> attempt(webhook, keys, last), threads));
            }
        });
        return senders.keySet().stream()
                .flatMap(webhook -> Stream.ofNullable(attempts.get(webhook)))
                .toList();
    }

    private boolean isPausing(Attempt last) {
        return Duration.between(last.ended(), environment.now()).abs().compareTo(last.pause()) < 0;
    }

    private Attempt attempt(Webhook webhook, Set<String> tasks, Attempt last) {
        Optional<String> refusal = sendInOrder(webhook, tasks);
        if (refusal.isEmpty()) {
            return new Attempt(refusal, environment.now(), Duration.ZERO);
        }
        if (!refusal.equals(last.refusal()) && !threads.isShutdown()) {
            LOG.warn(
                    "{}: NotifyUrl has not taken a notice, which is kept: {}", String.join(", ", tasks), refusal.get());
        }
        return new Attempt(
                refusal, environment.now(), Collections.min(List.of(last.pause().plus(FIRST_PAUSE), LONGEST_PAUSE)));
    }

    private Optional<String> sendInOrder(Webhook webhook, Set<String> tasks) {
        try {
            for (Optional<Notices.Waiting> next = notices.after(0);
                    next.isPresent();
                    next = notices.after(next.get().id())) {
                if (tasks.contains(next.get().task())) {
                    Stopwatch waited = Stopwatch.createStarted();
                    Optional<String> refusal = webhook.post(next.get().json());
                    if (refusal.isPresent()) {
                        return refusal;
                    }
                    notices.remove(next.get());
                    if (waited.elapsed().toSeconds() < LEAST_PATIENCE_SECONDS) {
                        new Facts(database).remove(PATIENCE);
                    }
                }
            }
            return Optional.empty();
        } catch (Failure ofTheState) {
            return Optional.of(ofTheState.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of("the process is ending");
        }
    }

    /**
     * Makes a last attempt before the process ends, and says why if notices are left for the next one. The wait is short.
     * It grows each time that it proves too short, or commands would never get past a slow listener's first notice.
     */
    public Optional<String> finish(List<Task> tasks) {
        Facts facts = new Facts(database);
        long patience = facts.get(PATIENCE).map(Long::parseLong).orElse(LEAST_PATIENCE_SECONDS);
        Instant end = Instant.now().plusSeconds(patience);
        try {
            Optional<String> refusal = await(start(tasks, false), end);
            // An attempt that was already under way may have ended just before the last notice was recorded.
            return refusal.isPresent() ? refusal : await(start(tasks, false), end);
        } catch (TimeoutException e) {
            facts.put(PATIENCE, Long.toString(Math.min(patience + 1, MOST_PATIENCE_SECONDS)));
            return Optional.of("it did not answer in " + patience + "s");
        } finally {
            stop();
        }
    }

    /** Gives up what is under way. Its notices stay in the state. */
    public synchronized void stop() {
        threads.shutdownNow();
    }

    private static Optional<String> await(List<CompletableFuture<Attempt>> underWay, Instant end)
            throws TimeoutException {
        Optional<String> refusal = Optional.empty();
        for (CompletableFuture<Attempt> attempt : underWay) {
            try {
                Attempt ended = requireNonNull(
                        Uninterruptibles.getUninterruptibly(attempt, Duration.between(Instant.now(), end)));
                refusal = refusal.or(ended::refusal);
            } catch (ExecutionException e) {
                throw new IllegalStateException(e);
            }
        }
        return refusal;
    }
}
