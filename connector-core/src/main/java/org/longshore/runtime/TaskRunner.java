package org.longshore.runtime;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.longshore.audit.Verifier;
import org.longshore.feature.Features;
import org.longshore.ledger.Outstanding;
import org.longshore.plan.SyncOptions;
import org.longshore.runtime.job.Job;
import org.longshore.runtime.job.Jobs;
import org.longshore.send.Synchronizer;
import org.longshore.spi.Control;
import org.longshore.spi.Location;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Finding;
import org.longshore.wire.Report;
import org.longshore.wire.Transport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work on a sending task's whole ledger. Each method first waits for the task's turn, so no two overlap. */
public record TaskRunner(Setup setup, State state, Jobs jobs, Transport.Factory transports) {
    private static final Logger LOG = LoggerFactory.getLogger("log.synchronize");

    private Synchronizer synchronizer() {
        return new Synchronizer(state, setup.tasks(), Features.ALL, transports);
    }

    public void synchronize(Task task, SyncOptions options, Job job) {
        jobs.inTurn(task, job, () -> {
            run(task, options, job.report(), job);
            if (!options.dryRun()) {
                LOG.info("{}: finished: {}", task.key(), job.report().describe(task.key()));
                Housekeeping.expireHistory(setup, state);
            }
        });
    }

    /** A watch outlasts a reload that leaves its task untouched, and its runs then have the new config. */
    void landWatched(Task watched, SyncOptions options, Job job) {
        Task task = setup.tasks().stream()
                .filter(current -> current.store().equals(watched.store()))
                .findFirst()
                .orElseThrow(Control.Stopped::new);
        jobs.inTurn(task, job, () -> run(task, options, job.report(), job));
    }

    /** Sends these files even if they are unchanged, and counts them in a report apart from the job's. */
    public void send(Task task, List<Location> files, Report report, Job job) {
        jobs.inTurn(task, job, () -> run(task, SyncOptions.only(files), report, job));
    }

    public void verify(Task task, Verifier.Options options, Job job) {
        jobs.inTurn(task, job, () -> {
            Verifier.verify(task, state.database(), Features.ALL, transports, options, job.report(), job.control());
            if (options.repair() && differing(task, job.report()) > 0) {
                repair(task, job);
            }
        });
    }

    /** Counts as repaired only what a second look finds in order. */
    private void repair(Task task, Job job) {
        Report report = job.report();
        report.activity("Repairing");
        Report sent = new Report(Set.of());
        run(task, SyncOptions.WITHOUT_DELETES, sent, job);
        Report after = new Report(Set.of());
        Verifier.verify(
                task,
                state.database(),
                Features.ALL,
                transports,
                new Verifier.Options(false, false, false),
                after,
                job.control());
        for (Report step : List.of(sent, after)) {
            step.result().findings(Finding.Failed.class).forEach(report::add);
            report.add(task.key(), Count.ERRORS, step.total(Count.ERRORS));
            report.add(task.key(), Count.UNAVAILABLE, step.total(Count.UNAVAILABLE));
        }
        if (after.total(Count.UNAVAILABLE) == 0) {
            report.add(task.key(), Count.REPAIRED, Math.max(0, differing(task, report) - differing(task, after)));
        }
        report.activity("");
    }

    private static long differing(Task task, Report report) {
        return report.of(task.key(), Count.MISSING) + report.of(task.key(), Count.ALTERED);
    }

    /** Tries again what had failed by the time of the review: all of it, or that at a path. */
    public void retry(Task task, Optional<String> path, Instant reviewed, Job job) {
        jobs.inTurn(
                task,
                job,
                () -> new Retrier(
                                task,
                                Features.ALL.ledger(state.database(), task, 0),
                                job.report(),
                                options -> run(task, options, job.report(), job))
                        .retry(path.map(task::confine).orElse(Location.TOP), reviewed));
    }

    /** Forgets what the task has landed, and returns how many files that was. */
    public long purge(Task task, Job job) {
        AtomicLong purged = new AtomicLong();
        jobs.inTurn(task, job, () -> {
            outstanding(task).clear();
            purged.set(Features.ALL.ledger(state.database(), task, 0).purge());
        });
        return purged.get();
    }

    private Outstanding outstanding(Task task) {
        return new Outstanding(state.database(), task.key());
    }

    private void run(Task task, SyncOptions options, Report report, Job job) {
        synchronizer().run(task, options, report, job.control());
    }
}
