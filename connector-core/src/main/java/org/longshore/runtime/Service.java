package org.longshore.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.longshore.feature.Features;
import org.longshore.job.JobOffload;
import org.longshore.receive.Receiver;
import org.longshore.runtime.job.InFlight;
import org.longshore.runtime.job.Jobs;
import org.longshore.runtime.late.Deadlines;
import org.longshore.runtime.pair.PairTransports;
import org.longshore.runtime.probe.EndProbes;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.runtime.queue.QueueSettings;
import org.longshore.runtime.queue.RequestHandler;
import org.longshore.runtime.queue.Spool;
import org.longshore.runtime.schedule.Scheduler;
import org.longshore.runtime.schedule.Watcher;
import org.longshore.spi.Environment;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.task.Threads;
import org.longshore.wire.Transport;
import org.longshore.wire.http.HttpTransport;

/** A connector at work. It wires the state to the parts that use it, and starts and stops them. */
public final class Service implements AutoCloseable {
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(15);

    private final State state;
    private final Transport.Factory toOtherConnectors;
    private final Spool spool;

    private final Jobs jobs;
    private final InFlight inFlight = new InFlight();
    private final ActionQueue queue;
    private final Scheduler scheduler;
    private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
    private final Throughput throughput;
    private final Deadlines deadlines;
    private final CatchUp catchUp = new CatchUp(this);
    private final CompletableFuture<Boolean> stopRequest = new CompletableFuture<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Threads.named("timer"));

    // A reload replaces these.
    private volatile Setup setup;
    private volatile Receiver receiver;
    private volatile TaskRunner runner;
    private volatile EndProbes probes;
    private volatile ScheduledExecutorService chores = newChores();
    private volatile Optional<String> refusedReload = Optional.empty();

    /** A connector whose tasks reach their targets over HTTP, unless those are in this process. */
    public Service(Setup setup, State state) {
        this(setup, state, HttpTransport::new);
    }

    /** It starts no thread. Closing the service closes the state. */
    public Service(Setup setup, State state, Transport.Factory transports) {
        this.setup = setup;
        this.state = state;
        Features.ALL.createTables(state.database());
        toOtherConnectors = transports;
        Environment environment = setup.environment();
        spool = new Spool(state, setup.settings().get(QueueSettings.SPOOL_SIZE));
        receiver = new Receiver(setup.tasks(), state, new JobOffload(state), setup.ownFiles());

        jobs = new Jobs(environment);
        runner = newRunner();
        queue = new ActionQueue(setup.settings(), state, spool, jobs, environment, this::newToken);
        scheduler = Scheduler.on(queue, timer, environment);

        throughput = new Throughput(setup.tasks(), environment);
        deadlines = new Deadlines(state.database(), ZoneId.systemDefault());
        setup.tasks().forEach(task -> deadlines.begin(task.settings()));
        probes = new EndProbes(runner.transports());
    }

    private TaskRunner newRunner() {
        return new TaskRunner(
                setup,
                state,
                jobs,
                setup.hasBothEnds() ? new PairTransports(receiver, setup.tasks()) : toOtherConnectors);
    }

    private static ScheduledExecutorService newChores() {
        return Executors.newScheduledThreadPool(3, Threads.named("chores"));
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
        return runner.transports();
    }

    public Spool spool() {
        return spool;
    }

    public Receiver receiver() {
        return receiver;
    }

    public InFlight inFlight() {
        return inFlight;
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

    public Deadlines deadlines() {
        return deadlines;
    }

    public Throughput throughput() {
        return throughput;
    }

    /** Starts what only a serving connector does: the queue, the housekeeping, the schedules and the watches. */
    public void startBackgroundWork(RequestHandler handler) {
        queue.start(handler);
        startChores();
        setup.tasks().forEach(this::start);
    }

    private void startChores() {
        new Housekeeping(setup, state, receiver, queue, throughput, catchUp).start(chores);
    }

    private void start(Task task) {
        scheduler.start(task);
        Watcher watcher = new Watcher(
                task,
                (options, job) -> inFlight.run(() -> runner.landWatched(task, options, job)),
                jobs,
                this::isStopping);
        watchers.add(watcher);
        watcher.start();
    }

    private void stop(Task task) {
        scheduler.stop(task);
        List<Watcher> own = watchers.stream()
                .filter(watcher -> watcher.task().key().equals(task.key()))
                .toList();
        own.forEach(Watcher::stop);
        watchers.removeAll(own);
        jobs.retire(task);
    }

    /**
     * Goes over to an edited config while serving.
     *
     * @param ending the present tasks that it changes or removes
     * @param starting its tasks that are changed or new
     */
    public void reconfigure(Setup edited, List<Task> ending, List<Task> starting) {
        synchronized (this) {
            setup = edited;
            receiver = receiver.with(edited.tasks(), edited.ownFiles());
            runner = newRunner();
            probes = new EndProbes(runner.transports());
            refusedReload = Optional.empty();
        }
        ending.forEach(this::stop);
        throughput.reconfigure(edited.tasks());
        queue.reconfigure(edited.settings());
        chores.shutdown();
        chores = newChores();
        startChores();
        starting.forEach(this::start);
        edited.tasks().forEach(task -> deadlines.begin(task.settings()));
    }

    /** Builds something from several parts of this service, with no reload in between. */
    public synchronized <T> T underOneConfig(Supplier<T> build) {
        return build.get();
    }

    /** Notes why the config file is not the one in use. The scripts stay as they are too. */
    public void refuseReload(String why) {
        setup.config().scripts().freeze();
        refusedReload = Optional.of(why);
    }

    /** Why the latest reload was refused, if it was. */
    public Optional<String> refusedReload() {
        return refusedReload;
    }

    /** Runs a command's sync with the chores that a serving connector would do for its targets in this process. */
    public <T> T withHousekeeping(Supplier<T> sync) {
        return new Housekeeping(setup, state, receiver, queue, throughput, catchUp).around(chores, sync);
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
        chores.shutdownNow();
        queue.shutDown();
        jobs.drain(LONGEST_DRAIN);
    }

    /** Ends all work, however long that takes, and leaves the state open for another service. */
    public void end() {
        drain();
        queue.awaitEnd();
        jobs.awaitEnd();
        receiver.close();
    }

    @Override
    public void close() {
        drain();
        try (state) {
            receiver.close();
        }
    }
}
