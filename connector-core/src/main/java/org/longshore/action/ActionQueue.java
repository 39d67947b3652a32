package org.longshore.action;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Type;
import org.longshore.spi.Failure;
import org.longshore.state.Facts;
import org.longshore.state.QueueTable;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.task.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Fetch queue. A request is on disk before its token is given, and one task's requests run in order. */
final class ActionQueue {
    static final Parameter<UUID> REQUEST_ID = new Parameter<>(
            "RequestID",
            Type.of("UUID", UUID::fromString),
            "",
            "A UUID to use as the token. A request with one that the queue knows is not queued again.");

    private static final Logger LOG = LoggerFactory.getLogger(ActionQueue.class);
    private static final int MOST_RESULTS = 10_000;
    private static final String PAUSED = "queue paused";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Setup setup;
    private final QueueTable table;
    private final Facts facts;
    private final Spool spool;
    private final QueueRunner runner;
    private final Fetch fetch;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("queue"));
    private final Map<String, Queued> unfinished = new LinkedHashMap<>();
    private final Object choosingTokens = new Object();
    private boolean started;
    private boolean paused;
    private volatile boolean shuttingDown;

    ActionQueue(Setup setup, State state, Spool spool, Fetch fetch) {
        this.setup = setup;
        this.table = new QueueTable(state.database());
        this.facts = new Facts(state.database());
        this.spool = spool;
        this.fetch = fetch;
        this.runner = new QueueRunner(setup, table, fetch, () -> shuttingDown);
    }

    QueueTable table() {
        return table;
    }

    /** Picks up what an earlier process left, and starts running requests. */
    synchronized void start() {
        List<QueueTable.Item> left =
                table.all().stream().filter(item -> item.finished() == null).toList();
        Map<String, Spool.Item> payloads = spool.recover(
                left.stream().map(item -> Queued.fileName(item.token())).collect(Collectors.toSet()));
        for (QueueTable.Item item : left) {
            unfinished.put(item.token(), new Queued(item, payloads.get(Queued.fileName(item.token()))));
            if (item.status() == QueueTable.Status.PROCESSING) {
                table.setStatus(item.token(), QueueTable.Status.QUEUED);
            }
        }
        paused = facts.get(PAUSED).isPresent();
        started = true;
        launch();
    }

    String add(Call call) {
        if (call.parts() != null) {
            throw Failure.invalid("a request with data parts is not queued; add Sync=true");
        }
        String chosen = call.find(REQUEST_ID).map(UUID::toString).orElse(null);
        if (chosen == null) {
            return add(call, newToken());
        }
        synchronized (choosingTokens) {
            return table.find(chosen).isPresent() ? chosen : add(call, chosen);
        }
    }

    private String add(Call call, String token) {
        requireRoom();
        FetchAction action = fetch.find(call);
        Set<String> tasks = action.prepare(call).tasks().stream().map(Task::key).collect(Collectors.toSet());

        QueueTable.Item item = new QueueTable.Item(
                token, action.spec().name(), tasks, QueueTable.Status.QUEUED, 0, Instant.now(), null, null);
        Spool.Item payload = call.insertXml() == null ? null : call.insertXml().enqueue(Queued.fileName(token));
        try {
            accept(item, call, payload);
        } catch (RuntimeException e) {
            if (payload != null) {
                payload.close();
            }
            throw e;
        }
        return token;
    }

    private synchronized void accept(QueueTable.Item item, Call call, Spool.@Nullable Item payload) {
        requireRoom();
        table.database().transaction(() -> {
            table.add(item, QueueRunner.encode(call.parameters()));
            if (call.find(REQUEST_ID).isPresent() && item.action().equals("Insert") && call.isFromASync()) {
                table.keepUntilAcknowledged(item.token());
            }
        });
        unfinished.put(item.token(), new Queued(item, payload));
        launch();
    }

    private synchronized void requireRoom() {
        int limit = setup.settings().get(ServiceSettings.QUEUE_LENGTH);
        if (!started || shuttingDown) {
            throw Failure.unavailable("the connector is starting or stopping; try again");
        }
        if (unfinished.size() >= limit) {
            throw Failure.unavailable(
                    "the queue holds its limit of " + limit + " actions (MaxQueueLength); try again later");
        }
    }

    private String newToken() {
        String plain = setup.settings().get(ServiceSettings.HOST) + ":"
                + setup.settings().get(ServiceSettings.PORT) + ":FETCH:" + (RANDOM.nextLong() >>> 1);
        return Base64.getEncoder().encodeToString(plain.getBytes(UTF_8));
    }

    private void launch() {
        if (paused || shuttingDown) {
            return;
        }
        List<Queued> running = unfinished.values().stream()
                .filter(queued -> queued.job != null)
                .toList();
        int free = setup.settings().get(ServiceSettings.QUEUE_THREADS) - running.size();
        Set<String> taken = running.stream()
                .flatMap(queued -> queued.tasks.stream())
                .collect(Collectors.toCollection(HashSet::new));
        List<Queued> waiting = unfinished.values().stream()
                .filter(queued -> queued.job == null)
                .sorted(Comparator.comparingInt((Queued queued) -> queued.priority)
                        .reversed())
                .toList();
        for (Queued queued : waiting) {
            if (free > 0 && !queued.paused && Collections.disjoint(taken, queued.tasks)) {
                free--;
                Job job = runner.jobFor(queued);
                queued.job = job;
                threads.execute(() -> run(queued, job));
            }
            // Even a paused request keeps its place, or a later delete could overtake an insert.
            taken.addAll(queued.tasks);
        }
    }

    private void run(Queued queued, Job job) {
        try {
            if (runner.run(queued, job)) {
                finished(queued);
            } else {
                runAgain(queued);
            }
        } catch (RuntimeException e) {
            // It will run again then, so it stays in the way of those behind it.
            LOG.warn("queued action {} stays on disk for the next start: {}", queued.token, Failure.reasonOf(e));
        }
    }

    private synchronized void runAgain(Queued queued) {
        queued.job = null;
        launch();
    }

    private synchronized void finished(Queued queued) {
        unfinished.remove(queued.token);
        launch();
    }

    /** Whether this action is waiting or running for the task. */
    synchronized boolean holds(String action, Task task) {
        return unfinished.values().stream()
                .anyMatch(queued -> queued.action.equals(action) && queued.tasks.contains(task.key()));
    }

    synchronized boolean holds(Task task) {
        return unfinished.values().stream().anyMatch(queued -> queued.tasks.contains(task.key()));
    }

    /** How many requests have not started. */
    synchronized long waiting() {
        return unfinished.values().stream().filter(queued -> queued.job == null).count();
    }

    synchronized boolean isStarted() {
        return started;
    }

    synchronized void cancel(String token) {
        Queued queued = unfinished(token);
        if (queued.job != null) {
            throw Failure.conflict("that action is already running; use QueueAction=stop");
        }
        runner.cancel(queued);
        finished(queued);
    }

    synchronized void stop(String token) {
        Job job = unfinished(token).job;
        if (job == null) {
            cancel(token);
        } else {
            job.control().stop();
        }
    }

    synchronized void setPaused(String token, boolean pause) {
        Queued queued = unfinished(token);
        if (queued.job != null) {
            queued.job.control().setPaused(pause || paused);
        } else {
            table.setStatus(token, pause ? QueueTable.Status.PAUSED : QueueTable.Status.QUEUED);
        }
        queued.paused = pause;
        launch();
    }

    synchronized void setPaused(boolean pause) {
        if (pause) {
            facts.put(PAUSED, "");
        } else {
            facts.remove(PAUSED);
        }
        paused = pause;
        unfinished.values().stream()
                .filter(queued -> queued.job != null)
                .forEach(queued -> setPaused(queued.token, queued.paused));
        launch();
    }

    synchronized boolean isPaused() {
        return paused;
    }

    synchronized void setPriority(String token, int priority) {
        Queued queued = unfinished(token);
        table.setPriority(token, priority);
        queued.priority = priority;
        launch();
    }

    private Queued unfinished(String token) {
        Queued queued = unfinished.get(token);
        if (queued == null) {
            throw Failure.notFound("no waiting or running action has that token");
        }
        return queued;
    }

    void expire() {
        table.expire(Instant.now().minus(setup.settings().get(ServiceSettings.RESULT_RETENTION)), MOST_RESULTS);
    }

    synchronized void shutDown() {
        shuttingDown = true;
        unfinished.values().stream()
                .map(queued -> queued.job)
                .filter(job -> job != null && job.control().isPaused())
                .forEach(job -> requireNonNull(job).control().stop());
    }
}
