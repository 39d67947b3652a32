package org.longshore.send.departure;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.ledger.SeenRows;
import org.longshore.plan.Offer;
import org.longshore.plan.SyncOptions;
import org.longshore.scan.Bundles;
import org.longshore.scan.Filter;
import org.longshore.send.batch.SenderPool;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;
import org.longshore.spi.Entry;
import org.longshore.state.Backlog;

/**
 * Sets aside the new files that may be old ones under another name, and after the scan has the {@link CopyMover} try them.
 * Nothing else is sent meanwhile, so no other thread writes the rows of the old names. A file whose copy is not moved,
 * for whatever reason, is then sent as any other. One thread calls it.
 */
public final class RenamedFiles implements AutoCloseable {
    private final FormerNames formerNames;
    private final CopyMover mover;
    private final UnansweredMoves unanswered;
    private final Bundles bundles;
    private final Backlog toMove;
    private final Backlog toSend;

    private boolean isLooking;
    private boolean isMoving;

    public RenamedFiles(
            RunServices run,
            Filter filter,
            CopyRemover remover,
            List<RunHooks> hooks,
            SenderPool senders,
            SeenRows seen) {
        Ledger ledger = run.ledger();
        SyncOptions options = run.options();
        bundles = Bundles.of(run.task());
        formerNames = new FormerNames(
                run.task(), ledger, seen, run.policy().mirror() && options.isWhole() && options.deletes());
        toMove = new Backlog(ledger.database());
        toSend = new Backlog(ledger.database());
        mover = new CopyMover(run, filter, remover, formerNames, hooks, senders, toSend);
        unanswered = new UnansweredMoves(run.task(), run.policy(), remover);
        isLooking = (options.deletes() || options.isWatched())
                && !options.forced()
                && !run.policy().sendsUnchanged()
                && ledger.rows().anyReference(run.task().key()).isPresent();
    }

    /** Call it before the run reads any row. */
    public void recover() {
        unanswered.recover();
    }

    /** Whether the file must wait until the scan has shown which others are missing. */
    public boolean needsWholeScan(Entry file, @Nullable Row row) {
        return isNew(file, row) && formerNames.needsWholeScan(file);
    }

    public void scanEnded() {
        formerNames.scanEnded();
    }

    /** For a settled file, before its scripts run. True if it is to be planned again later. */
    public boolean setsAside(Entry file, @Nullable Row row) {
        boolean mayBeRenamed = isNew(file, row) && formerNames.mayExistFor(file);
        if (mayBeRenamed == isMoving) {
            return false;
        }
        (isMoving ? toSend : toMove).add(file.location(), file.version());
        return true;
    }

    private boolean isNew(Entry file, @Nullable Row row) {
        return isLooking
                && (row == null || row.claim() == null || row.requireClaim().landed() == null)
                // With no inode, a member would have to wait for a scan that has ended by the time that it is found.
                && !(bundles.isMember(file) && file.inode() == null);
    }

    /** While this is true, each offer goes to {@link #move}. */
    public boolean isMoving() {
        return isMoving;
    }

    public void move(Offer offer) {
        mover.add(offer);
    }

    /** {@code plan} plans the files of a backlog, and waits for those that it sends. No batch may be under way. */
    public void landAll(Consumer<Backlog> plan) {
        if (isLooking) {
            isMoving = true;
            plan.accept(toMove);
            mover.finish();
            isMoving = false;
            isLooking = false;
            plan.accept(toSend);
            unanswered.settle();
        }
    }

    @Override
    public void close() {
        formerNames.close();
        toMove.close();
        toSend.close();
    }
}
