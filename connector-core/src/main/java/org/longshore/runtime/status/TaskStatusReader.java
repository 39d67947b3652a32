package org.longshore.runtime.status;

import com.google.common.collect.Streams;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.longshore.ledger.Outstanding;
import org.longshore.ledger.Runs;
import org.longshore.ledger.UnfinishedRun;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.runtime.job.Job;
import org.longshore.runtime.probe.ProbeResult;
import org.longshore.runtime.probe.Probing;
import org.longshore.runtime.schedule.Watcher;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.Database;
import org.longshore.task.Tally;
import org.longshore.task.Task;

/** Reads the state, the jobs and the probes of tasks, and puts together how each stands. */
final class TaskStatusReader {
    private final Service service;
    private final Database database;
    private final TaskFiguresCache figures;

    TaskStatusReader(Service service) {
        this.service = service;
        database = service.state().database();
        figures = new TaskFiguresCache(service.state());
    }

    TaskFigures figures(Task task) {
        return figures.of(task);
    }

    List<TaskStatus> read(Probing probing) {
        List<Task> tasks = service.setup().tasks();
        List<CompletableFuture<ProbeResult>> probes =
                tasks.stream().map(task -> service.probes().ask(task, probing)).toList();
        return Streams.zip(tasks.stream(), probes.stream(), (task, ends) -> read(task, ends.join()))
                .toList();
    }

    private TaskStatus read(Task task, ProbeResult ends) {
        TaskFigures own = figures(task);
        long held = own.count(Outstanding.Kind.HELD);
        TaskStatus.Undone undone = new TaskStatus.Undone(
                own.count(Outstanding.Kind.FAILED) - (hasOutdatedFailure(task, ends) ? 1 : 0),
                own.parked(),
                own.count(Outstanding.Kind.WAITING),
                held,
                Math.max(
                        0,
                        held
                                - ends.lostRoots().stream()
                                        .mapToLong(outstanding(task)::heldBelow)
                                        .sum()),
                own.lost());
        List<Trouble> troubles = new Troubles(
                        ends,
                        localProblem(task),
                        undone,
                        unfinished(task),
                        service.deadlines().lateness(task.settings()))
                .list();
        Optional<Job> job = service.jobs().workingOn(task);
        Tally tally = task.tally();
        return new TaskStatus(
                task.name(),
                job.map(running -> phaseOf(running, ends)).orElseGet(() -> phaseWithNoJob(task, troubles)),
                troubles,
                task.namespace().roots().stream().map(task::reference).toList(),
                StatusReader.targetOf(task),
                task.store().isWritable(),
                Watcher.watches(task) && service.queue().isStarted(),
                service.scheduler().nextRun(task),
                own.lastSuccess(),
                own.newest(Outstanding.Kind.HELD),
                own.newest(Outstanding.Kind.FAILED),
                new TaskStatus.SinceStart(
                        tally.landed(),
                        tally.bytes(),
                        Stream.of(Fault.values()).mapToLong(tally::errors).sum(),
                        tally.recentErrors()),
                undone,
                job.map(running -> new TaskStatus.Work(
                        running.action(),
                        running.token(),
                        running.started(),
                        running.report().progress())));
    }

    /** Whether the failure of the whole task is that its target was down, which it no longer is. */
    boolean hasOutdatedFailure(Task task, ProbeResult ends) {
        return ends.target().isEmpty()
                && new Runs(database)
                        .unfinished(task.key())
                        .filter(run -> run.ending() == UnfinishedRun.Ending.NOT_BEGUN)
                        .isPresent()
                && outstanding(task).find(Outstanding.WHOLE_TASK).isPresent();
    }

    private Outstanding outstanding(Task task) {
        return new Outstanding(database, task.key());
    }

    private Optional<String> localProblem(Task task) {
        return service.watchers().stream()
                .filter(watcher -> watcher.task().key().equals(task.key()))
                .flatMap(watcher -> watcher.trouble().stream())
                .findFirst()
                .or(() -> database.damage().map(Failure::getMessage));
    }

    private Optional<UnfinishedRun> unfinished(Task task) {
        Runs runs = new Runs(database);
        Optional<UnfinishedRun> run = runs.unfinished(task.key()).filter(any -> Setup.sends(task));
        boolean underWay = run.filter(found -> found.ending() == UnfinishedRun.Ending.NONE)
                .flatMap(found -> runUnderWay(task).filter(latest -> latest.id() == found.id()))
                .isPresent();
        // The record is read again, because the run may have ended in the meantime.
        return run.filter(found -> !underWay && runs.unfinished(task.key()).equals(run))
                .map(found -> killedSince(task, found).orElse(found));
    }

    /** A run that is killed cannot put itself in the place of an earlier unfinished one. */
    private Optional<UnfinishedRun> killedSince(Task task, UnfinishedRun earlier) {
        return new Runs(database)
                .latest(task.key(), 1).stream()
                        .filter(latest -> latest.id() > earlier.id() && latest.finished() == null)
                        .filter(latest -> runUnderWay(task).isEmpty())
                        .map(latest -> new UnfinishedRun(
                                latest.id(), latest.started(), earlier.whole(), UnfinishedRun.Ending.NONE))
                        .findFirst();
    }

    /** A command reads the state beside the process that holds it, and cannot see that process's jobs. */
    Optional<Runs.Item> runUnderWay(Task task) {
        return new Runs(database)
                .latest(task.key(), 1).stream()
                        .filter(run -> run.finished() == null)
                        .filter(run -> service.state().isHeldByAnother()
                                || service.jobs()
                                        .turnOf(task.key())
                                        .filter(job -> !job.started()
                                                .truncatedTo(ChronoUnit.MILLIS)
                                                .isAfter(run.started()))
                                        .isPresent())
                        .findFirst();
    }

    private static TaskStatus.Phase phaseOf(Job job, ProbeResult ends) {
        if (job.control().isPaused()) {
            return TaskStatus.Phase.PAUSED;
        }
        return job.report().isHeldUp() || ends.target().isPresent()
                ? TaskStatus.Phase.WAITING
                : TaskStatus.Phase.RUNNING;
    }

    private TaskStatus.Phase phaseWithNoJob(Task task, List<Trouble> troubles) {
        if (runUnderWay(task).isPresent() || service.receiver().isReceivingParts(task)) {
            return TaskStatus.Phase.RUNNING;
        }
        if (service.queue().holds(task)) {
            return TaskStatus.Phase.QUEUED;
        }
        return troubles.isEmpty()
                ? TaskStatus.Phase.IDLE
                : troubles.get(0).kind().phase();
    }
}
