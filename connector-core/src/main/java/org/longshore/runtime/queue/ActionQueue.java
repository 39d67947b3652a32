package org.longshore.runtime.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Settings;
import org.longshore.runtime.job.Job;
import org.longshore.runtime.job.Jobs;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.state.Facts;
import org.longshore.state.QueueTable;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.task.Threads;
import org.longshore.wire.FetchResult;
import org.longshore.wire.xml.StoredXml;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Fetch queue. A request is on disk before its token is given, and one task's requests run in order. */
public final class ActionQueue {

    private static final Logger LOG = LoggerFactory.getLogger(ActionQueue.class);
    private static final int MOST_RESULTS = 10_000;
    private static final String PAUSED = "queue paused";
    private volatile Settings settings;
    private final QueueTable table;
    private final Facts facts;
    private final Spool spool;
    private final Jobs jobs;
    private final Environment environment;
    private final Supplier<String> tokens;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("queue"));
    private final Map<String, QueuedRequest> unfinished = new LinkedHashMap<>();
    private final Object choosingTokens = new Object();
    /** Null until the queue is started. */
    private volatile @Nullable QueueRunner runner;

    private boolean paused;
    private volatile boolean shuttingDown;

    /** It takes no request until it is started. {@code tokens} gives a new token at each call. */
    public ActionQueue(
            Settings settings, State state, Spool spool, Jobs jobs, Environment environment, Supplier<String> tokens) {
        this.settings = settings;
        this.table = new QueueTable(state.database());
        this.facts = new Facts(state.database());
        this.spool = spool;
        this.jobs = jobs;
        this.environment = environment;
        this.tokens = tokens;
    }

    public QueueTable table() {
        return table;
    }

    /** Picks up what an earlier process left, and starts running requests. */
    public synchronized void start(RequestHandler handler) {
        List<QueueTable.Item> left =
                table.all().stream().filter(item -> item.finished() == null).toList();
        Map<String, Spool.Item> payloads = spool.recover(
                left.stream().map(item -> QueuedRequest.fileName(item.token())).collect(Collectors.toSet()));
        for (QueueTable.Item item : left) {
            unfinished.put(item.token(), new QueuedRequest(item, payloads.get(QueuedRequest.fileName(item.token()))));
            if (item.status() == QueueTable.Status.PROCESSING) {
                table.setStatus(item.token(), QueueTable.Status.QUEUED);
            }
        }
        paused = facts.get(PAUSED).isPresent();
        runner = new QueueRunner(table, jobs, handler, () -> shuttingDown);
        launch();
    }

    /** Takes the limits of an edited config. */
    public synchronized void reconfigure(Settings edited) {
        settings = edited;
        spool.setLimit(edited.get(QueueSettings.SPOOL_SIZE));
        launch();
    }

    /** Queues the request, and returns its token. */
    public String add(FetchRequest request) {
        return add(request, tokens.get(), false);
    }

    /** Queues the request under the caller's own token, unless the queue knows that token already. */
    public String addOnce(FetchRequest request, String token) {
        synchronized (choosingTokens) {
            return table.find(token).isPresent() ? token : add(request, token, true);
        }
    }

    private String add(FetchRequest request, String token, boolean chosenByCaller) {
        requireRoom();
        RequestHandler handler = runner().handler();
        RequestHandler.Admission admission = handler.admit(request);
        Set<String> tasks = admission.tasks().stream().map(Task::key).collect(Collectors.toSet());
        QueueTable.Item item = new QueueTable.Item(
                token, admission.action(), tasks, QueueTable.Status.QUEUED, 0, environment.now(), null, null);
        boolean awaited = chosenByCaller && item.action().equals("Insert") && handler.isFromASync(request);
        Spool.Item payload =
                request.insertXml() == null ? null : request.insertXml().enqueue(QueuedRequest.fileName(token));
        try {
            accept(new QueuedRequest(item, payload), item, QueueRunner.encode(request.parameters()), awaited);
        } catch (RuntimeException e) {
            if (payload != null) {
                payload.close();
            }
            throw e;
        }
        return token;
    }

    /** @param awaited whether a sender will come for the result, which is then kept until it has */
    private synchronized void accept(QueuedRequest queued, QueueTable.Item item, String parameters, boolean awaited) {
        requireRoom();
        table.database().transaction(() -> {
            table.add(item, parameters);
            if (awaited) {
                table.keepUntilAcknowledged(item.token());
            }
        });
        unfinished.put(item.token(), queued);
        launch();
    }

    private synchronized void requireRoom() {
        int limit = settings.get(QueueSettings.LENGTH);
        if (!isStarted() || shuttingDown) {
            throw Failure.unavailable("the connector is starting or stopping; try again");
        }
        if (unfinished.size() >= limit) {
            throw Failure.unavailable(
                    "the queue holds its limit of " + limit + " actions (MaxQueueLength); try again later");
        }
    }

    /** There is one whenever there is a request to run. */
    private QueueRunner runner() {
        return requireNonNull(runner);
    }

    /** Empty until the request has ended or has committed its result. */
    public Optional<FetchResult> result(String token) {
        return Optional.of(table.result(token)).filter(xml -> !xml.isEmpty()).map(StoredXml::readResult);
    }

    /** Starts each waiting request that has a free thread, and no earlier request on any of its tasks. */
    private void launch() {
        if (paused || shuttingDown) {
            return;
        }
        List<QueuedRequest> running = unfinished.values().stream()
                .filter(queued -> queued.job != null)
                .toList();
        int free = settings.get(QueueSettings.THREADS) - running.size();
        Set<String> taken = running.stream()
                .flatMap(queued -> queued.tasks.stream())
                .collect(Collectors.toCollection(HashSet::new));
        List<QueuedRequest> waiting = unfinished.values().stream()
                .filter(queued -> queued.job == null)
                .sorted(Comparator.comparingInt((QueuedRequest queued) -> queued.priority)
                        .reversed())
                .toList();
        for (QueuedRequest queued : waiting) {
            if (free > 0 && !queued.paused && Collections.disjoint(taken, queued.tasks)) {
                free--;
                Job job = runner().jobFor(queued);
                queued.job = job;
                threads.execute(() -> run(queued, job));
            }
            // Even a paused request keeps its place, or a later delete could overtake an insert.
            taken.addAll(queued.tasks);
        }
    }

    private void run(QueuedRequest queued, Job job) {
        try {
            if (runner().run(queued, job)) {
                finished(queued);
            } else {
                runAgain(queued);
            }
        } catch (RuntimeException e) {
            // The request runs again at the next start, so it keeps its place ahead of the later ones of its tasks.
            LOG.warn("queued action {} stays on disk for the next start: {}", queued.token, Failure.reasonOf(e));
        }
    }

    private synchronized void runAgain(QueuedRequest queued) {
        queued.job = null;
        launch();
    }

    private synchronized void finished(QueuedRequest queued) {
        unfinished.remove(queued.token);
        launch();
    }

    /** Whether this action is waiting or running for the task. */
    public synchronized boolean holds(String action, Task task) {
        return unfinished.values().stream()
                .anyMatch(queued -> queued.action.equals(action) && queued.tasks.contains(task.key()));
    }

    public synchronized boolean holds(Task task) {
        return unfinished.values().stream().anyMatch(queued -> queued.tasks.contains(task.key()));
    }

    /** How many requests have not started. */
    public synchronized long waiting() {
        return unfinished.values().stream().filter(queued -> queued.job == null).count();
    }

    public boolean isStarted() {
        return runner != null;
    }

    public synchronized void cancel(String token) {
        QueuedRequest queued = unfinished(token);
        if (queued.job != null) {
            throw Failure.conflict("that action is already running; use QueueAction=stop");
        }
        runner().cancel(queued);
        finished(queued);
    }

    public synchronized void stop(String token) {
        Job job = unfinished(token).job;
        if (job == null) {
            cancel(token);
        } else {
            job.control().stop();
        }
    }

    /** Stops or cancels the task's runs. The last goes first, so that none starts in the place of another. */
    public synchronized void stopRuns(Task task) {
        ImmutableList.copyOf(unfinished.values()).reverse().stream()
                .filter(queued -> Jobs.RUNS.contains(queued.action) && queued.tasks.contains(task.key()))
                .forEach(queued -> stop(queued.token));
    }

    public synchronized void setPaused(String token, boolean pause) {
        QueuedRequest queued = unfinished(token);
        if (queued.job != null) {
            queued.job.control().setPaused(pause || paused);
        } else {
            table.setStatus(token, pause ? QueueTable.Status.PAUSED : QueueTable.Status.QUEUED);
        }
        queued.paused = pause;
        launch();
    }

    public synchronized void setPaused(boolean pause) {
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

    public synchronized boolean isPaused() {
        return paused;
    }

    public synchronized void setPriority(String token, int priority) {
        QueuedRequest queued = unfinished(token);
        table.setPriority(token, priority);
        queued.priority = priority;
        launch();
    }

    private QueuedRequest unfinished(String token) {
        QueuedRequest queued = unfinished.get(token);
        if (queued == null) {
            throw Failure.notFound("no waiting or running action has that token");
        }
        return queued;
    }

    public void expire() {
        table.expire(environment.now().minus(settings.get(QueueSettings.RESULT_RETENTION)), MOST_RESULTS);
    }

    /** After {@link #shutDown}, waits until each request that was running has recorded its end. */
    public void awaitEnd() {
        threads.shutdown();
        Uninterruptibles.awaitTerminationUninterruptibly(threads);
    }

    public synchronized void shutDown() {
        shuttingDown = true;
        unfinished.values().stream()
                .map(queued -> queued.job)
                .filter(job -> job != null && job.control().isPaused())
                .forEach(job -> requireNonNull(job).control().stop());
    }
}
