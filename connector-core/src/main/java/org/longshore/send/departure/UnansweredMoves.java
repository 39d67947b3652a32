package org.longshore.send.departure;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.PendingMoves;
import org.longshore.ledger.Row;
import org.longshore.plan.Policy;
import org.longshore.send.transfer.Target;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;

/** Finds out where the copies are whose moves were refused, or were cut off by a crash, and brings their old rows up to date. */
record UnansweredMoves(Task task, Policy policy, CopyRemover remover) {
    private static final int BATCH = 200;

    /** Settles the moves of an earlier run. The target first refuses all that is still on its way from that run. */
    void recover() {
        if (!pending().isEmpty()) {
            Target target = remover.target();
            target.refuseLateRequests(
                    target.handshake().heldOrFirstRoot(ledger().rows().anyReference(task.key())));
            settle(true);
        }
    }

    /** Call it once no late request can move a copy. */
    void settle() {
        settle(false);
    }

    private void settle(boolean beforeScan) {
        if (!pending().isEmpty()) {
            removeThoseSentInstead();
            List<PendingMoves.Item> batch = new ArrayList<>();
            pending().forEach(move -> {
                if (oldRowOf(move).isEmpty()) {
                    ledger().later(() -> pending().giveUp(move));
                } else {
                    batch.add(move);
                }
                if (batch.size() == BATCH) {
                    lookFor(batch, beforeScan);
                }
            });
            lookFor(batch, beforeScan);
            ledger().flush();
        }
    }

    /** Where the file has been sent under its new name, its old copy goes to the trash, if it is still there. */
    private void removeThoseSentInstead() {
        CopyRemover.Removal removal = remover.start(Origin.Keep.TRASH);
        pending()
                .forEach(move -> oldRowOf(move)
                        .filter(old -> hasLanded(move) && remover.isGone(task.source(), old.source()))
                        .ifPresent(old -> removal.add(old, () -> {
                            remover.sentAgain(task, policy, old, move.source());
                            pending().remove(move);
                        })));
        removal.finish();
    }

    private boolean hasLanded(PendingMoves.Item move) {
        return ledger().find(move.source())
                .map(Row::claim)
                .filter(claim -> claim.isSettledOn(move.content()))
                .isPresent();
    }

    /** Empty if the row is no longer as the move left it, or the target no longer has its root. */
    private Optional<Row> oldRowOf(PendingMoves.Item move) {
        return ledger().find(move.oldSource())
                .filter(old -> awaits(old, move.from(), move.content())
                        && remover.target().handshake().holds(move.from()));
    }

    private void lookFor(List<PendingMoves.Item> batch, boolean beforeScan) {
        if (batch.isEmpty()) {
            return;
        }
        Iterator<Outcome> found = remover.target()
                .statUnlessOutage(
                        batch.stream()
                                .flatMap(move -> Stream.of(move.from(), move.to()))
                                .toList(),
                        2
                                * batch.stream()
                                        .mapToLong(move -> move.content().length())
                                        .sum())
                .iterator();
        for (PendingMoves.Item move : batch) {
            Outcome atOld = found.next();
            Outcome atNew = found.next();
            boolean hasMovedOn = beforeScan && hasMoved(move, atOld, atNew) && hasLeft(move.source());
            ledger().later(() -> oldRowOf(move).ifPresent(old -> {
                record(move, old, atOld, atNew);
                if (beforeScan) {
                    newRowOf(move).ifPresent(row -> prepareForScan(row, move.content(), hasMovedOn, atNew));
                }
            }));
        }
        batch.clear();
    }

    /** The scan will not find the new name if that has gone too, so its row must not be left as a claim in doubt. */
    private void prepareForScan(Row newRow, Checksum content, boolean hasMovedOn, Outcome atNew) {
        if (hasMovedOn) {
            // It may have been renamed once more, and only a landed row can be found as a former name.
            ledger().refresh(
                            newRow,
                            newRow.seen().outdated(),
                            newRow.requireClaim().confirmed(content));
        } else if (isAbsent(atNew)) {
            // The claim would count as a lost file.
            ledger().reopen(newRow, newRow.seen(), null);
        }
    }

    private void record(PendingMoves.Item move, Row old, Outcome atOld, Outcome atNew) {
        if (has(atOld, move.content())) {
            ledger().amend(old, old.seen(), old.requireClaim().confirmed(move.content()));
            pending().remove(move);
        } else if (hasMoved(move, atOld, atNew)) {
            // The new name's row stays pending, so the file is offered, the copy adopted, and each feature hears of it.
            ledger().recover(move.source(), task.now(), move.to(), move.content(), move.mode(), move.modified());
            remover.renamed(task, policy, old, move.source());
            pending().remove(move);
        } else {
            pending().giveUp(move);
        }
    }

    /** Empty if the row is no longer as the move left it. */
    private Optional<Row> newRowOf(PendingMoves.Item move) {
        return ledger().find(move.source())
                .filter(row -> row.status() == Row.Status.PENDING && awaits(row, move.to(), move.content()));
    }

    private static boolean awaits(Row row, String reference, Checksum content) {
        Row.Claim claim = row.claim();
        return claim != null
                && claim.reference().equals(reference)
                && claim.landed() == null
                && claim.sent().equals(Set.of(content));
    }

    /** Whether the file is gone from a root that is there. */
    private boolean hasLeft(Location file) {
        try {
            return task.source().stat(file).isEmpty()
                    && task.namespace()
                            .rootOf(file)
                            .flatMap(task.source()::stat)
                            .isPresent();
        } catch (Failure reportedByTheScan) {
            return false;
        }
    }

    private static boolean hasMoved(PendingMoves.Item move, Outcome atOld, Outcome atNew) {
        return isAbsent(atOld) && has(atNew, move.content());
    }

    private static boolean isAbsent(Outcome found) {
        return found instanceof Outcome.Failed failed && failed.fault() == Fault.NOT_FOUND;
    }

    private static boolean has(Outcome found, Checksum content) {
        return found instanceof Outcome.Landed copy && copy.checksum().equals(content);
    }

    private PendingMoves pending() {
        return new PendingMoves(ledger().database(), task.key());
    }

    private Ledger ledger() {
        return remover.ledger();
    }
}
