package org.longshore.runtime.status;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.longshore.config.Settings;
import org.longshore.ledger.Outstanding;
import org.longshore.ledger.Row;
import org.longshore.ledger.Rows;
import org.longshore.ledger.Runs;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.runtime.Version;
import org.longshore.runtime.job.Job;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.runtime.schedule.Watcher;
import org.longshore.send.transfer.TargetStamp;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.task.Tally;
import org.longshore.task.Task;
import org.longshore.wire.Counts;
import org.longshore.wire.KeptSizes;
import org.longshore.wire.RunSummary;
import org.longshore.wire.Transport;
import org.longshore.wire.TransportSettings;
import org.longshore.wire.xml.StoredXml;

/** Reads how a connector stands. The {@code status} command, the console and the metrics all ask here. */
public final class StatusReader {
    private static final int RECENT_RUNS = 20;

    private final Service service;
    private final Database database;
    private final TaskFiguresCache figures;

    public StatusReader(Service service) {
        this.service = service;
        database = service.state().database();
        figures = new TaskFiguresCache(service.state());
    }

    public Overview overview() {
        // A command reads the state beside the process that holds it, and cannot see that process's jobs.
        boolean heldByAnother = service.state().isHeldByAnother();
        Setup setup = service.setup();
        ActionQueue queue = service.queue();
        return new Overview(
                setup.connector().name(),
                Version.NUMBER,
                queue.isStarted(),
                queue.waiting(),
                queue.isPaused(),
                setup.environment().now(),
                setup.tasks().stream()
                        .map(task -> statusOf(task, heldByAnother))
                        .toList(),
                recentRuns(heldByAnother),
                service.throughput().samples());
    }

    public TaskFigures figures(Task task) {
        return figures.of(task);
    }

    private TaskStatus statusOf(Task task, boolean heldByAnother) {
        TaskFigures own = figures(task);
        TaskStatus.Undone undone = new TaskStatus.Undone(
                own.count(Outstanding.Kind.FAILED),
                own.count(Outstanding.Kind.WAITING),
                own.count(Outstanding.Kind.HELD));
        Optional<Job> job = service.jobs().workingOn(task);
        Tally tally = task.tally();
        return new TaskStatus(
                task.name(),
                job.map(running -> running.control().isPaused() ? TaskStatus.Phase.PAUSED : TaskStatus.Phase.RUNNING)
                        .orElseGet(() -> phaseWithNoJob(task, undone, heldByAnother)),
                task.namespace().roots().stream().map(task::reference).toList(),
                targetOf(task),
                task.store().isWritable(),
                Watcher.watches(task) && service.queue().isStarted(),
                service.scheduler().nextRun(task),
                own.lastSuccess(),
                own.lastHeld(),
                new TaskStatus.SinceStart(
                        tally.landed(),
                        tally.bytes(),
                        Stream.of(Fault.values()).mapToLong(tally::errors).sum()),
                undone,
                job.map(running -> new TaskStatus.Work(
                        running.action(),
                        running.token(),
                        running.started(),
                        running.report().progress())));
    }

    private static Optional<String> targetOf(Task task) {
        Settings settings = task.settings();
        return Setup.sends(task)
                ? Optional.of(settings.get(TransportSettings.HOST) + ":" + settings.get(TransportSettings.PORT))
                : Optional.empty();
    }

    private TaskStatus.Phase phaseWithNoJob(Task task, TaskStatus.Undone undone, boolean heldByAnother) {
        if (heldByAnother
                && new Runs(database).latest(task.key(), 1).stream().anyMatch(run -> run.finished() == null)) {
            return TaskStatus.Phase.RUNNING;
        } else if (service.queue().holds(task)) {
            return TaskStatus.Phase.QUEUED;
        } else if (undone.failed() > 0) {
            return TaskStatus.Phase.FAILING;
        }
        return undone.held() > 0 ? TaskStatus.Phase.HOLDING : TaskStatus.Phase.IDLE;
    }

    /** Each task has its share of the list, so that a watched one does not crowd out the rest. */
    private List<Overview.Run> recentRuns(boolean heldByAnother) {
        List<Task> senders =
                service.setup().tasks().stream().filter(Setup::sends).toList();
        int share = Math.max(2, RECENT_RUNS / Math.max(1, senders.size()));
        List<Overview.Run> runs = new ArrayList<>();
        for (Task task : senders) {
            List<Runs.Item> latest = new Runs(database).latest(task.key(), share);
            for (Runs.Item run : latest) {
                runs.add(describe(task, run, heldByAnother ? run.equals(latest.get(0)) : isRunningHere(run)));
            }
        }
        runs.sort(Comparator.comparingLong(Overview.Run::id).reversed());
        return runs;
    }

    private boolean isRunningHere(Runs.Item run) {
        return service.jobs()
                .turnOf(run.task())
                .filter(job -> !job.started().truncatedTo(ChronoUnit.MILLIS).isAfter(run.started()))
                .isPresent();
    }

    /** @param alive whether a run with no recorded end is under way, as against killed */
    private static Overview.Run describe(Task task, Runs.Item run, boolean alive) {
        RunSummary summary = run.finished() != null && !run.result().isEmpty()
                ? StoredXml.readRun(run.result())
                : new RunSummary(
                        new Counts(task.key(), Map.of()), alive ? RunSummary.Ending.RUNNING : RunSummary.Ending.KILLED);
        Optional<Duration> duration =
                Optional.ofNullable(run.finished()).map(end -> Duration.between(run.started(), end));
        return new Overview.Run(run.id(), task.name(), run.started(), duration, summary);
    }

    /**
     * This is no part of the overview, because it walks the versions, and a console asks every few seconds.
     *
     * @param sender empty for the task's own figures, which a sending task asks its target for
     */
    public KeptStatus kept(Task task, String sender) {
        try {
            return new KeptStatus(task.name(), sizesOf(task, sender), Optional.empty());
        } catch (Failure failure) {
            return new KeptStatus(task.name(), Optional.empty(), Optional.of(failure.getMessage()));
        }
    }

    private Optional<KeptSizes> sizesOf(Task task, String sender) {
        if (sender.isEmpty() && Setup.sends(task)) {
            try (Transport target = service.transports().open(task)) {
                return Optional.of(target.kept(TargetStamp.senderOf(task, service.state())));
            }
        }
        return task.store().isWritable() ? Optional.of(service.receiver().kept(task.name(), sender)) : Optional.empty();
    }

    /** One page of the task's failed files, in order of path. */
    public List<FailedFile> failed(Task task, String afterPath, int most) {
        return new Rows(database)
                .failed(task.key(), afterPath, most).stream()
                        .map(row -> new FailedFile(
                                task.name(),
                                task.reference(row.source()),
                                row.source().path(),
                                row.trouble().reason(),
                                row.trouble().attempts(),
                                row.trouble().isParked(),
                                row.trouble().outlook(task.now())))
                        .toList();
    }

    /** One page of what the task's runs have left undone, in order of path. */
    public List<UndoneItem> undone(Task task, Outstanding.Kind kind, String afterPath, int most) {
        return new Outstanding(database, task.key())
                .page(kind, afterPath, most).stream()
                        .map(item -> new UndoneItem(
                                task.name(),
                                item.source().equals(Outstanding.WHOLE_TASK)
                                        ? Optional.empty()
                                        : Optional.of(task.reference(item.source())),
                                item.source().path(),
                                item.reason(),
                                item.since(),
                                item.deleting() ? Optional.empty() : outlookOf(task, item.source())))
                        .toList();
    }

    private Optional<String> outlookOf(Task task, Location source) {
        return new Rows(database)
                .find(task.key(), source)
                .filter(row -> row.status() == Row.Status.FAILED)
                .map(row -> row.trouble().outlook(task.now()));
    }
}
