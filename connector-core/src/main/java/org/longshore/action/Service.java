package org.longshore.action;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.longshore.job.JobOffload;
import org.longshore.receive.Receiver;
import org.longshore.send.Synchronizer;
import org.longshore.state.State;
import org.longshore.task.Threads;
import org.longshore.wire.http.HttpTransport;

/** A connector at work: its state, and everything that actions share. */
public final class Service implements AutoCloseable {
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(15);

    private final Setup setup;
    private final State state;

    private final Spool spool;
    private final Receiver receiver;
    private final Jobs jobs = new Jobs();
    private final CompletableFuture<Boolean> stopRequest = new CompletableFuture<>();
    private final ActionQueue queue;
    private final Scheduler scheduler;
    private final List<Watcher> watchers;
    private final Throughput throughput;
    private final RequestLog requestLog = new RequestLog();
    private final Dispatcher dispatcher;
    private final Dispatcher serviceDispatcher;
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(3, Threads.named("timer"));

    public Service(Setup setup, State state) {
        this.setup = setup;
        this.state = state;
        spool = new Spool(state, setup.settings().get(ServiceSettings.SPOOL_SIZE));
        receiver = new Receiver(setup.tasks(), state, new JobOffload(state), setup.ownFiles());
        Usage usage = new Usage();
        Standings standings = new Standings(state);
        CollectAction collect = new CollectAction(setup, state, jobs);
        Fetch fetch = new Fetch(
                jobs,
                usage,
                List.of(
                        new SynchronizeAction(setup, state, jobs),
                        new InsertAction(setup, receiver),
                        new NarrowAction(setup, receiver),
                        new DeleteAction(setup, receiver),
                        new UpdateAction(setup, receiver),
                        collect,
                        new IdentifiersAction(setup, collect),
                        new StatAction(setup, receiver),
                        new VerifyAction(setup, state, jobs),
                        new RetryAction(setup, state, jobs)));
        queue = new ActionQueue(setup, state, spool, fetch);
        scheduler = Scheduler.on(queue, timer);
        watchers = setup.tasks().stream()
                .map(task -> new Watcher(task, new Synchronizer(state, setup.tasks(), HttpTransport::new), jobs, stopRequest::isDone))
                .toList();
        throughput = new Throughput(setup.tasks());
        serviceDispatcher = new Dispatcher(List.of(
                new ServiceActions.Stop(() -> stopRequest.complete(true)),
                new ServiceActions.Status(stopRequest::isDone)));
        dispatcher = new Dispatcher(List.of(
                new FetchEntry(fetch, queue),
                new QueueInfoAction(queue, jobs),
                new ViewAction(setup),
                new HandshakeAction(receiver),
                new KeptActions.Versions(receiver),
                new KeptActions.Retrieve(receiver),
                new KeptActions.Expire(receiver),
                new KeptActions.Kept(setup, state, receiver),
                new ReceiptsAction(receiver),
                new CheckAction(setup),
                new PreviewAction(setup),
                new ListAction(receiver),
                new WhyAction(setup, state),
                new FailedAction(setup, state),
                new OutstandingAction(setup, state),
                new OverviewAction(setup, state, standings, jobs, queue, scheduler, throughput),
                new MetricsAction(setup, standings, queue),
                new HealthAction(setup, state.database(), watchers),
                new TaskListAction(setup, usage),
                new PurgeDatastoreAction(setup, state, jobs),
                requestLog,
                new GetPidAction(),
                new GetVersionAction(setup, state.connectorId(), Instant.now()),
                new GetStatusAction(setup, fetch),
                new HelpAction(setup, fetch, this::specs)));
    }

    private List<Spec> specs() {
        return Stream.concat(dispatcher.specs().stream(), serviceDispatcher.specs().stream())
                .toList();
    }

    public RequestLog requestLog() {
        return requestLog;
    }

    /** The actions of the service port. */
    public Dispatcher serviceDispatcher() {
        return serviceDispatcher;
    }

    public Setup setup() {
        return setup;
    }

    public Spool spool() {
        return spool;
    }

    public Dispatcher dispatcher() {
        return dispatcher;
    }

    /** Starts what only a serving connector does: the queue, the schedule and the housekeeping. */
    public void startBackgroundWork() {
        queue.start();
        new Housekeeping(setup, state, receiver, queue, throughput).start(timer);
        setup.tasks().forEach(scheduler::start);
        watchers.forEach(Watcher::start);
    }

    public void awaitStopRequest() {
        stopRequest.join();
    }

    /** Lets what is in flight finish, for a bounded time. Queued work goes on at the next start. */
    public void drain() {
        stopRequest.complete(true);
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
