package org.longshore.send;

import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.longshore.config.Words;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Rows;
import org.longshore.ledger.SeenRows;
import org.longshore.scan.Bundles;
import org.longshore.scan.Coverage;
import org.longshore.scan.Filter;
import org.longshore.scan.Scanner;
import org.longshore.send.batch.BatchSender;
import org.longshore.send.batch.Claims;
import org.longshore.send.batch.SenderPool;
import org.longshore.send.batch.TransferOutcomes;
import org.longshore.send.departure.CopyRemover;
import org.longshore.send.departure.Departures;
import org.longshore.send.departure.Mounts;
import org.longshore.send.departure.PendingDeletes;
import org.longshore.send.departure.Renames;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;
import org.longshore.send.transfer.QueuedBatches;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.spi.Trait;
import org.longshore.state.Backlog;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Handshake;
import org.longshore.wire.Report;

/** The phases of a run, in their order, and the parts that carry them out. */
final class SyncPass implements AutoCloseable {
    private final RunServices run;
    private final Task task;
    private final Ledger ledger;
    private final Report report;
    private final Filter filter;
    private final Scanner scanner;
    private final Coverage coverage;
    private final CopyRemover remover;
    private final List<RunHooks> hooks;
    private final Mounts mounts;
    private final Backlog conflicts;
    private final SenderPool senders;
    private final PlanExecutor executor;

    SyncPass(RunServices run, List<Task> allTasks, QueuedBatches queue, Report report) {
        this.run = run;
        this.report = report;
        task = run.task();
        ledger = run.ledger();
        Handshake handshake = run.target().handshake();
        filter = new Filter(task);
        scanner = new Scanner(task, filter, handshake.visibleHere(handshake.ownFiles())).skimming();
        coverage = new Coverage(scanner, this::rootLost);
        remover = new CopyRemover(run.mapping(), ledger, run.reporter(), run.target(), run.retryLoop());
        hooks = run.features().start(run);
        mounts = new Mounts(task, ledger);
        conflicts = new Backlog(ledger.database());
        Claims claims = new Claims(task, allTasks, run.policy(), ledger, run.reporter());
        senders = new SenderPool(
                task,
                run.target(),
                new BatchSender(
                        new TransferOutcomes(claims, hooks, conflicts),
                        run.target(),
                        queue,
                        run.retryLoop(),
                        run.control()));
        executor = new PlanExecutor(run, filter, remover, hooks, senders);
    }

    void make() {
        executor.recover();
        hooks.forEach(RunHooks::beforeScan);
        run.options().failedDeletes().forEach(run.reporter()::clear);
        boolean isFirst = ledger.rows().anyReference(task.key()).isEmpty();
        long expected = expectedRows();
        long lastId = ledger.rows().lastId();
        Instant started = ledger.database().now();
        report.expectInAll(0, 0);
        Renames renames = new Renames(task, run.policy(), filter, remover, run.control());
        if (!isFirst) {
            renames.setMark();
        }

        landWhatIsThere(expected == 0);
        giveEachFeatureATurn(RunHooks::beforeDeletes);

        // Renames come before deletes, so that a renamed file is not counted as a lost one.
        executor.landRenamed();
        boolean areRenamesDone = false;
        if (isFirst || run.policy().takesSources()) {
            renames.skip();
        } else if (run.options().deletes() || run.options().isWatched()) {
            areRenamesDone = renames.passOn();
        }
        if (run.options().deletes()) {
            dealWithWhatHasLeft(expected, lastId, started);
            if (areRenamesDone && run.reporter().countOf(Count.ARCHIVED) > 0) {
                renames.ruleOutDepartedLinks();
            }
        } else if (!run.options().failedDeletes().isEmpty()) {
            new Departures(task, run.policy(), filter, remover, run.control())
                    .retryDeletes(run.options().failedDeletes());
        }
        hooks.forEach(RunHooks::beforeRetryingConflicts);
        // A file whose reference was held by one that has left can land now.
        executor.offerAll(conflicts);

        giveEachFeatureATurn(RunHooks::produce);
        giveEachFeatureATurn(RunHooks::afterScan);
        noteMisplaced();
    }

    /** How many of the ledger's rows a scan should come across. */
    private long expectedRows() {
        Rows rows = ledger.rows();
        return run.options().isWhole()
                ? rows.size(task.key()) - (run.policy().mirror() ? 0 : rows.goneCount(task.key()))
                : 0;
    }

    private void landWhatIsThere(boolean sendsAll) {
        SourceWalk walk = new SourceWalk(
                task,
                scanner,
                coverage,
                run.reporter(),
                run.control(),
                this::fileFound,
                twin -> hooks.forEach(hook -> hook.olderTwinFound(twin)));
        try (SizeEstimate estimate = new SizeEstimate(task, scanner, filter, report, sendsAll)) {
            if (run.options().isWhole()) {
                report.whenProgressIsAsked(estimate::start);
                task.namespace().roots().forEach(root -> walk.wholeRoot(root, this::folderFound));
            } else {
                walk.parts(
                        run.features().withRelated(task, run.options().only()),
                        filter,
                        run.options().forced());
            }
            executor.endScan();
        }
    }

    private void rootLost(Location root, Failure why) {
        run.reporter().count(Count.UNAVAILABLE);
        // A server that is down or refuses the login has given its own advice.
        boolean mayBeMissing = task.has(Trait.LOCAL) || why.fault() == Fault.NOT_FOUND;
        run.reporter()
                .failed(
                        root,
                        Failure.unavailable(why.getMessage()
                                + (mayBeMissing ? "; mount or create this source folder, or correct the config" : "")));
    }

    private void fileFound(Entry file) {
        if (run.policy().mirror()) {
            mounts.fileFound(file);
        }
        executor.fileFound(file);
    }

    private void folderFound(Entry folder) {
        if (run.policy().mirror()) {
            mounts.folderFound(folder);
        }
        hooks.forEach(hook -> hook.folderFound(folder));
    }

    private void dealWithWhatHasLeft(long expected, long lastId, Instant started) {
        Departures departures = new Departures(task, run.policy(), filter, remover, run.control());
        SeenRows seen = executor.seenRows();
        try (PendingDeletes deletes =
                new PendingDeletes(task, run.policy(), run.options(), coverage, mounts, ledger, lastId, started)) {
            if (seen.count() < expected) {
                departures.findAll(id -> id <= lastId && !seen.contains(id), coverage, deletes);
            }
            deletes.passOn(remover);
        }
        ledger.flush();
        departures.makeWayFor(conflicts);
    }

    private void giveEachFeatureATurn(BiConsumer<RunHooks, RunHooks.Offers> turn) {
        for (RunHooks hook : hooks) {
            turn.accept(hook, executor);
            executor.drain();
        }
    }

    private void noteMisplaced() {
        long misplaced = run.reporter().countOf(Count.MISPLACED);
        if (misplaced > 0) {
            run.reporter()
                    .note("the script or TargetUri has changed, and now gives " + Words.count(misplaced, "landed file")
                            + " another reference; what has landed stays where it is."
                            + " Run sync --remap to move it");
        }
    }

    /** The senders end first, because they use the rest. */
    @Override
    public void close() {
        senders.close();
        try (executor;
                mounts;
                conflicts) {
            hooks.forEach(RunHooks::close);
        } finally {
            Bundles.of(task).release();
        }
    }
}
