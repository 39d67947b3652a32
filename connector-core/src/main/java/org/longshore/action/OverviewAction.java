package org.longshore.action;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Fault;
import org.longshore.state.Outstanding;
import org.longshore.state.Runs;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.TransportSettings;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.ResultXml;
import org.longshore.wire.xml.XmlReader;

/** Says how each task stands, what has run lately, and how fast. Times are in seconds since 1970. */
record OverviewAction(
        Setup setup,
        State state,
        Standings standings,
        Jobs jobs,
        ActionQueue queue,
        Scheduler scheduler,
        Throughput throughput)
        implements Action {
    private static final int RECENT_RUNS = 20;

    @Override
    public Spec spec() {
        return Spec.of(
                "Overview",
                Spec.Role.QUERY,
                "Gives each task's state, progress and next run, the latest runs, and the throughput of the last ten minutes.");
    }

    @Override
    public Reply run(Call call) {
        return new Reply.Data(Node.data()
                .add(new Node("connector")
                        .with("name", setup.connector().name())
                        .with("version", GetVersionAction.VERSION)
                        .with("serving", queue.isStarted())
                        .with("queued", queue.waiting())
                        .with("paused", queue.isPaused())
                        .with("time", Instant.now().getEpochSecond()))
                .addAll(setup.tasks().stream().map(this::describe).toList())
                .add(new Node("runs").addAll(recentRuns()))
                .add(throughput.toNode()));
    }

    private Node describe(Task task) {
        Standing standing = standings.of(task);
        Optional<Job> job = jobs.workingOn(task);
        Node node = new Node("task")
                .with("name", task.name())
                .with("state", job.map(OverviewAction::stateOf).orElseGet(() -> restingState(standing)))
                .with(
                        "target",
                        Setup.sends(task)
                                ? task.settings().get(TransportSettings.HOST) + ":"
                                        + task.settings().get(TransportSettings.PORT)
                                : null)
                .with("writable", task.store().isWritable())
                .with("watching", Watcher.watches(task) && queue.isStarted())
                .with("nextrun", seconds(scheduler.nextRun(task)))
                .with("lastsuccess", seconds(standing.lastSuccess()))
                .with("lastheld", standing.lastHeld().map(Instant::toEpochMilli).orElse(null))
                .with("landed", task.tally().landed())
                .with("bytes", task.tally().bytes())
                .with(
                        "errors",
                        Stream.of(Fault.values())
                                .mapToLong(task.tally()::errors)
                                .sum());
        Stream.of(Outstanding.Kind.values()).forEach(kind -> node.with(kind.label(), standing.count(kind)));
        task.namespace().roots().forEach(root -> node.add("root", task.reference(root)));
        job.ifPresent(running -> node.add(ResultXml.write(running.report().progress())
                .with("action", running.action())
                .with("token", running.token())
                .with("started", running.started().getEpochSecond())));
        return node;
    }

    private static String stateOf(Job job) {
        return job.control().isPaused() ? "paused" : "running";
    }

    private String restingState(Standing standing) {
        if (state.isHeldByAnother()
                && new Runs(state.database())
                        .latest(standing.task().key(), 1).stream().anyMatch(run -> run.finished() == null)) {
            return "running";
        }
        if (queue.holds(standing.task())) {
            return "queued";
        }
        return standing.count(Outstanding.Kind.FAILED) > 0
                ? "failing"
                : standing.count(Outstanding.Kind.HELD) > 0 ? "holding" : "idle";
    }

    /** Each task has its share, so that a watched one does not crowd out the rest. */
    private List<Node> recentRuns() {
        List<Task> senders = setup.tasks().stream().filter(Setup::sends).toList();
        int share = Math.max(2, RECENT_RUNS / Math.max(1, senders.size()));
        return senders.stream()
                .flatMap(task -> new Runs(state.database()).latest(task.key(), share).stream())
                .sorted(Comparator.comparingLong(Runs.Item::id).reversed())
                .map(this::describe)
                .toList();
    }

    private Node describe(Runs.Item run) {
        Node node = new Node("run");
        if (!run.result().isEmpty()) {
            XmlReader.read(run.result(), "a run's result").attributes().forEach(node::with);
        }
        if (run.finished() == null) {
            node.with("ending", isUnderWay(run) ? "running" : "killed");
        }
        return node.with("id", run.id())
                .with("task", setup.task(run.task()).name())
                .with("started", run.started().getEpochSecond())
                .with(
                        "millis",
                        run.finished() == null
                                ? null
                                : Duration.between(run.started(), run.finished())
                                        .toMillis());
    }

    private boolean isUnderWay(Runs.Item run) {
        return state.isHeldByAnother()
                ? new Runs(state.database()).latest(run.task(), 1).contains(run)
                : jobs.turnOf(run.task())
                        .filter(job ->
                                !job.started().truncatedTo(ChronoUnit.MILLIS).isAfter(run.started()))
                        .isPresent();
    }

    private static @Nullable Long seconds(Optional<Instant> time) {
        return time.map(Instant::getEpochSecond).orElse(null);
    }
}
