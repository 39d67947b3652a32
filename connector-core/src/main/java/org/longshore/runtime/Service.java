package org.longshore.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.longshore.feature.Features;
import org.longshore.job.JobOffload;
import org.longshore.receive.Receiver;
import org.longshore.runtime.job.Jobs;
import org.longshore.runtime.probe.EndProbes;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.runtime.queue.QueueSettings;
import org.longshore.runtime.queue.RequestHandler;
import org.longshore.runtime.queue.Spool;
import org.longshore.runtime.schedule.Scheduler;
import org.longshore.runtime.schedule.Watcher;
import org.longshore.spi.Environment;
import org.longshore.state.State;
import org.longshore.task.Threads;
import org.longshore.wire.Transport;
import org.longshore.wire.http.HttpTransport;

/** A connector at work. It wires the state to the parts that use it, and starts and stops them. */
public final class Service implements AutoCloseable {
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(15);

    private final Setup setup;
    private final State state;
    private final Transport.Factory transports;
    private final Spool spool;
    private final Receiver receiver;
    private final Jobs jobs;
    private final TaskRunner runner;
    private final ActionQueue queue;
    private final Scheduler scheduler;
    private final List<Watcher> watchers;
    private final Throughput throughput;
    private final EndProbes probes;
    private final CompletableFuture<Boolean> stopRequest = new CompletableFuture<>();
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(3, Threads.named("timer"));

    /** A connector whose tasks reach their targets over HTTP. */
    public Service(Setup setup, State state) {
        this(setup, state, HttpTransport::new);
    }

    /** It starts no thread. Closing the service closes the state. */
    public Service(Setup setup, State state, Transport.Factory transports) {
        this.setup = setup;
        this.state = state;
        Features.ALL.createTables(state.database());
        this.transports = transports;
        Environment environment = setup.environment();
        spool = new Spool(state, setup.settings().get(QueueSettings.SPOOL_SIZE));
        receiver = new Receiver(setup.tasks(), state, new JobOffload(state), setup.ownFiles());
        jobs = new Jobs(environment);
        runner = new TaskRunner(setup, state, jobs, transports);
        queue = new ActionQueue(setup.settings(), state, spool, jobs, environment, this::newToken);
        scheduler = Scheduler.on(queue, timer, environment);
        watchers = setup.tasks().stream()
                .map(task -> new Watcher(task, runner.synchronizer(), jobs, this::isStopping))
                .toList();
        throughput = new Throughput(setup.tasks(), environment);
        probes = new EndProbes(this.transports);
    }

    /** A token in the vendor's form, which names the connector that gave it. */
    private String newToken() {
        UUID id = setup.environment().newId();
        long number = (id.getMostSignificantBits() ^ id.getLeastSignificantBits()) >>> 1;
        String plain = setup.settings().get(ServiceSettings.HOST) + ":"
                + setup.settings().get(ServiceSettings.PORT) + ":FETCH:" + number;
        return Base64.getEncoder().encodeToString(plain.getBytes(UTF_8));
    }

    public Setup setup() {
        return setup;
    }

    public State state() {
        return state;
    }

    /** The number by which the protocol knows this connector. It lasts as long as the state does. */
    public int productUid() {
        return state.connectorId().hashCode() & Integer.MAX_VALUE;
    }

    public Transport.Factory transports() {
        return transports;
    }

    public Spool spool() {
        return spool;
    }

    public Receiver receiver() {
        return receiver;
    }

    public Jobs jobs() {
        return jobs;
    }

    public TaskRunner runner() {
        return runner;
    }

    public ActionQueue queue() {
        return queue;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public List<Watcher> watchers() {
        return watchers;
    }

    public EndProbes probes() {
        return probes;
    }

    public Throughput throughput() {
        return throughput;
    }

    /** Starts what only a serving connector does: the queue, the housekeeping, the schedules and the watches. */
    public void startBackgroundWork(RequestHandler handler) {
        queue.start(handler);
        new Housekeeping(setup, state, receiver, queue, throughput, new CatchUp(this)).start(timer);
        setup.tasks().forEach(scheduler::start);
        watchers.forEach(Watcher::start);
    }

    public void requestStop() {
        stopRequest.complete(true);
    }

    public boolean isStopping() {
        return stopRequest.isDone();
    }

    public void awaitStopRequest() {
        stopRequest.join();
    }

    /** Lets what is in flight finish, for a bounded time. Queued work goes on at the next start. */
    public void drain() {
        requestStop();
        timer.shutdownNow();
        queue.shutDown();
        jobs.drain(LONGEST_DRAIN);
    }

    @Override
    public void close() {
        drain();
        try (state) {
            receiver.close();
        }
    }
}
