package org.longshore.send;

import java.util.List;
import java.util.function.Function;
import org.longshore.config.ConfigException;
import org.longshore.keep.KeepSettings;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Runs;
import org.longshore.ledger.UnfinishedRun;
import org.longshore.plan.Policy;
import org.longshore.plan.SyncOptions;
import org.longshore.scan.Mapping;
import org.longshore.scan.Overlap;
import org.longshore.send.hook.FeatureSet;
import org.longshore.send.hook.RunServices;
import org.longshore.send.report.Effects;
import org.longshore.send.report.RunReporter;
import org.longshore.send.transfer.DryRunTarget;
import org.longshore.send.transfer.LiveTarget;
import org.longshore.send.transfer.QueuedBatches;
import org.longshore.send.transfer.RetryLoop;
import org.longshore.send.transfer.Target;
import org.longshore.send.transfer.TargetStamp;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.Database;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Origin;
import org.longshore.wire.Report;
import org.longshore.wire.RunSummary;
import org.longshore.wire.Transport;
import org.longshore.wire.xml.StoredXml;

/** Sets up one run of one task, and records how it ended. */
public final class Synchronizer {
    private final State state;
    private final List<Task> allTasks;
    private final FeatureSet features;
    private final Transport.Factory transports;

    public Synchronizer(State state, List<Task> allTasks, FeatureSet features, Transport.Factory transports) {
        this.state = state;
        this.allTasks = allTasks;
        this.features = features;
        this.transports = transports;
    }

    /** All that tells a dry run from a real one. The code that decides never knows which it is in. */
    private record World(Database database, Function<LiveTarget, Target> target, Effects effects) {}

    /** An outage ends the run and is counted in the report. A mistake in the config is thrown. */
    public void run(Task task, SyncOptions options, Report report, Control control) {
        report.runUntilOutage(task.key(), () -> {
            if (options.dryRun()) {
                state.withCopy(copy -> run(
                        task,
                        options,
                        new World(copy, DryRunTarget::new, Effects.described(task, report)),
                        report,
                        control));
            } else {
                run(task, options, new World(state.database(), live -> live, Effects.real(task)), report, control);
            }
        });
    }

    private void run(Task configured, SyncOptions options, World world, Report report, Control control) {
        Task task = features.view(configured, world.database(), control);
        Runs runs = new Runs(world.database());
        UnfinishedRun run = runs.begin(task.key(), options.deletes());
        long id = run.id();
        UnfinishedRun.Ending ifCutShort = UnfinishedRun.Ending.FAILED;
        Ledger ledger = features.ledger(world.database(), task, id);
        RunReporter reporter = new RunReporter(task, report, world.effects(), world.database(), id);
        RunSummary.Ending ending = RunSummary.Ending.FAILED;
        try (Transport transport = transports.open(task)) {
            Policy policy = features.policy(task.settings());
            Mapping mapping = new Mapping(task, options.fields());
            ifCutShort = UnfinishedRun.Ending.NOT_BEGUN;
            TargetStamp stamp = new TargetStamp(
                    task, world.database(), TargetStamp.senderOf(task, state), keepOf(task, policy), transport);
            ifCutShort = UnfinishedRun.Ending.FAILED;
            Overlap.requireApart(task, stamp.handshake());
            LiveTarget live = new LiveTarget(task, transport, stamp, ledger.rows(), control);
            synchronize(
                    new RunServices(
                            task,
                            policy,
                            options,
                            features,
                            mapping,
                            ledger,
                            reporter,
                            world.target().apply(live),
                            new RetryLoop(task, reporter, control),
                            world.effects(),
                            control,
                            state.scratchFolder()),
                    live,
                    report);
            ledger.transaction(() -> {
                ledger.flush();
                reporter.finish(options);
                runs.reachedItsEnd(
                        task.key(),
                        run,
                        options.isWhole()
                                || options.only().containsAll(task.namespace().roots()));
                if (reporter.countOf(Count.ERRORS) == 0) {
                    runs.succeeded(task.key());
                }
            });
            ending = RunSummary.Ending.FINISHED;
        } catch (Control.Stopped stopped) {
            ending = RunSummary.Ending.STOPPED;
            ifCutShort = UnfinishedRun.Ending.STOPPED;
            throw stopped;
        } catch (Failure failure) {
            reporter.taskFailed(failure);
            if (failure.fault() == Fault.INVALID) {
                throw failure;
            }
            reporter.count(Count.UNAVAILABLE);
        } catch (RuntimeException e) {
            reporter.taskFailed(
                    Failure.invalid(e instanceof ConfigException ? Failure.reasonOf(e) : "internal error: " + e));
            throw e;
        } finally {
            ledger.flush();
            reporter.flush();
            if (ending != RunSummary.Ending.FINISHED) {
                runs.endedEarly(task.key(), run.endedAs(ifCutShort));
            }
            runs.finish(id, StoredXml.write(new RunSummary(report.countsOf(task.key()), ending)));
        }
    }

    private void synchronize(RunServices run, LiveTarget live, Report report) {
        try (QueuedBatches queue = new QueuedBatches(run.policy(), live, run.ledger(), run.reporter())) {
            run.effects().perform(queue::collectLeftOvers);
            new Reconciler(live, run.ledger(), run.reporter(), run.effects())
                    .reconcile(run.mapping().digest());
            try (SyncPass pass = new SyncPass(run, allTasks, queue, report)) {
                pass.make();
            }
        }
        if (run.options().deletes()) {
            run.task()
                    .settings()
                    .find(KeepSettings.VERSION_RETENTION)
                    .ifPresent(retention -> run.effects()
                            .perform(() -> live.transport().expire(live.origin().sender(), retention)));
        }
    }

    /** What the target does with content that this task replaces. */
    private static Origin.Keep keepOf(Task task, Policy policy) {
        if (policy.mirror()) {
            return Origin.Keep.TRASH;
        }
        return KeepSettings.keepsNoVersions(task.settings()) ? Origin.Keep.NOTHING : Origin.Keep.VERSION;
    }
}
