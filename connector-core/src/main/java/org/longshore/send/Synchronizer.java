package org.longshore.send;

import java.util.List;
import java.util.Optional;
import org.longshore.config.ConfigException;
import org.longshore.keep.KeepSettings;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Database;
import org.longshore.state.Facts;
import org.longshore.state.Ledger;
import org.longshore.state.Runs;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Handshake;
import org.longshore.wire.Report;
import org.longshore.wire.RunSummary;
import org.longshore.wire.Transport;
import org.longshore.wire.xml.StoredXml;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of one task: shake hands, land, wait for files to settle, deal with those that left, then try the conflicts once more. */
public final class Synchronizer {
    private static final Logger LOG = LoggerFactory.getLogger(Synchronizer.class);

    private final State state;
    private final List<Task> allTasks;

    private final Transport.Factory transports;

    public Synchronizer(State state, List<Task> allTasks, Transport.Factory transports) {
        this.transports = transports;
        this.state = state;
        this.allTasks = allTasks;
    }

    /** An outage ends the run and is counted in the report. A mistake in the config is thrown. */
    public void run(Task task, SyncOptions options, Report report, Control control) {
        report.add(task.key(), Count.SEEN, 0);
        try {
            if (options.dryRun()) {
                state.rehearse(copy -> run(task, options, copy, report, control));
            } else {
                run(task, options, state.database(), report, control);
            }
        } catch (Failure failure) {
            giveUp(task, failure, report);
        }
    }

    static void giveUp(Task task, Failure failure, Report report) {
        if (failure.fault() == Fault.INVALID) {
            throw failure;
        }
        report.count(task.key(), Count.UNAVAILABLE);
        report.count(task.key(), Count.ERRORS);
        report.note(task.key(), failure.getMessage());
        LOG.warn("{}: {}", task.key(), failure.getMessage());
    }

    /** The target's roots and naming rules as of the task's last run. */
    static Optional<Handshake> lastHandshake(Task task, Database database) {
        return new Facts(database)
                .get("target " + task.key())
                .map(StoredXml::readHandshake);
    }

    private void run(Task task, SyncOptions options, Database database, Report report, Control control) {
        Runs runs = new Runs(database);
        long id = runs.start(task.key());
        Books books = new Books(task, database, report, id, options.dryRun());
        RunSummary.Ending ending = RunSummary.Ending.FAILED;
        try (RemoteTarget remote = new RemoteTarget(transports.open(task))) {
            Mapping mapping = new Mapping(task, options.fields());
            Target target = options.dryRun() ? new Rehearsal(remote) : remote;
            TargetStamp stamp = new TargetStamp(
                    task, database, TargetStamp.senderOf(task, state), remote.transport(), lastHandshake(task, database));
            Handshake handshake = stamp.handshake();
            Overlap.requireApart(task, handshake);
            remote.beforeChanging(stamp::advance);
            carryOut(
                    new Run(
                            task,
                            options,
                            target,
                            handshake,
                            stamp.origin(),
                            books,
                            new Claims(task, allTasks, books),
                            new Outage(task, report, control),
                            report,
                            control,
                            state.scratchFolder()),
                    mapping,
                    remote,
                    stamp);
            books.transaction(() -> {
                books.flush();
                books.looseEnds().dropTheRest(options);
                if (options.deletes() && report.of(task.key(), Count.ERRORS) == 0) {
                    runs.succeeded(task.key());
                }
            });
            ending = RunSummary.Ending.FINISHED;
        } catch (Control.Stopped stopped) {
            ending = RunSummary.Ending.STOPPED;
            throw stopped;
        } catch (Failure failure) {
            books.taskError(failure);
            if (failure.fault() == Fault.INVALID) {
                throw failure;
            }
            report.count(task.key(), Count.UNAVAILABLE);
        } catch (RuntimeException e) {
            books.taskError(
                    Failure.invalid(e instanceof ConfigException ? Failure.reasonOf(e) : "internal error: " + e));
            throw e;
        } finally {
            books.flush();
            runs.finish(id, StoredXml.write(new RunSummary(report.countsOf(task.key()), ending)));
        }
    }

    private static void carryOut(Run run, Mapping mapping, RemoteTarget remote, TargetStamp stamp) {
        Narrowing narrowing = new Narrowing(run);
        run.flows().addAll(Flows.of(run, mapping, narrowing));
        try (QueuedBatches queued = new QueuedBatches(run, remote)) {
            if (!run.options().dryRun()) {
                queued.collectLeftOvers();
            }
            new Drift(run, remote, stamp).reconcile(mapping.digest());
            noticeChanges(run, mapping);
            landAndDelete(run, mapping, queued, narrowing);
            if (run.options().deletes() && !run.options().dryRun()) {
                run.task()
                        .settings()
                        .find(KeepSettings.VERSION_RETENTION)
                        .ifPresent(retention -> remote.transport().expire(run.origin().sender(), retention));
            }
        } finally {
            run.flows().forEach(Flow::close);
        }
        Task task = run.task();
        Report report = run.report();
        long misplaced = report.of(task.key(), Count.MISPLACED);
        if (misplaced > 0) {
            report.note(
                    task.key(),
                    "the script or TargetUri has changed, and now gives " + misplaced
                            + " landed file(s) another reference;"
                            + " they stay where they are. Run sync --remap to land them at their new references");
        }
    }

    private static void noticeChanges(Run run, Mapping mapping) {
        Facts facts = new Facts(run.database());
        String task = run.key();
        run.books().transaction(() -> {
            facts.change("target " + task, StoredXml.write(run.handshake()));
            if (facts.change("mapping " + task, mapping.digest())) {
                run.ledger().retry(task, Location.TOP);
            }
        });
    }

    private static void landAndDelete(Run run, Mapping mapping, QueuedBatches queued, Narrowing narrowing) {
        Ledger ledger = run.ledger();
        run.flows().forEach(Flow::start);
        boolean isFirst = ledger.anyReference(run.key()).isEmpty();
        long rows = run.options().only().isEmpty()
                ? ledger.size(run.key()) - (run.isMirror() ? 0 : ledger.goneCount(run.key()))
                : 0;
        long lastId = ledger.lastId();
        run.report().expect(rows);
        Filter filter = new Filter(run.task());
        Scanner scanner = new Scanner(
                run.task(), filter, run.handshake().visibleHere(run.handshake().ownFiles()));
        Renames renames = new Renames(run, filter, mapping);
        if (!isFirst) {
            renames.begin();
        }
        try (Backlog conflicts = new Backlog(ledger.database());
                Mounts mounts = new Mounts(run);
                Headcount headcount = new Headcount(run, filter);
                Settling settling = new Settling(run);
                Shipper shipper =
                        new Shipper(run, new Delivery(run, null, conflicts), new Delivery(run, queued, conflicts))) {
            Survey survey = new Survey(run, scanner, mounts);
            Planner planner = new Planner(run, filter, mapping, settling, shipper, narrowing);
            if (run.options().only().isEmpty()) {
                if (rows == 0) {
                    headcount.start(scanner);
                }
                run.task().namespace().roots().forEach(root -> survey.scan(root, planner::consider));
            } else {
                Partners.of(run.task(), run.options().only())
                        .forEach(location -> survey.scanPart(location, filter, planner::consider));
            }
            planner.catchUp();
            shipper.flush();
            settling.await(entry -> planner.reconsider(entry, false));
            planner.drain();
            if (isFirst || run.consumesSources()) {
                renames.skip();
            } else if (run.options().deletes() || run.options().isWatched()) {
                renames.passOn();
            }
            if (run.options().deletes()) {
                Departures departures = new Departures(run, survey, filter, mapping);
                departures.passOn(planner.seenRows(), rows, lastId, mounts);
                run.books().flush();
                departures.makeWayFor(conflicts);
            }
            planner.revisit(conflicts);
            for (Flow flow : run.flows()) {
                flow.finish(planner);
                planner.drain();
            }
        }
    }
}
