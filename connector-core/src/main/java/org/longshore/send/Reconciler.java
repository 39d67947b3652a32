package org.longshore.send;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.longshore.ledger.Landings;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.plan.Drift;
import org.longshore.plan.SyncSettings;
import org.longshore.send.departure.LostClaims;
import org.longshore.send.report.Effects;
import org.longshore.send.report.RunReporter;
import org.longshore.send.transfer.LiveTarget;
import org.longshore.send.transfer.TargetStamp;
import org.longshore.spi.Checksum;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Facts;
import org.longshore.wire.Handshake;
import org.longshore.wire.Outcome;
import org.longshore.wire.PastReceipt;

/**
 * Before a run lands anything, finds out whether the ledger is still of this target and these scripts. If it has {@link
 * Drift drifted} from the target, every claim is compared with that, and what differs is offered again.
 */
final class Reconciler {
    private static final int BATCH = 200;

    private final LiveTarget target;
    private final Ledger ledger;
    private final RunReporter reporter;
    private final Effects effects;
    private final String task;
    private final TargetStamp stamp;
    private final Handshake handshake;
    private final List<Row> batch = new ArrayList<>();

    Reconciler(LiveTarget target, Ledger ledger, RunReporter reporter, Effects effects) {
        this.target = target;
        this.ledger = ledger;
        this.reporter = reporter;
        this.effects = effects;
        task = target.task().key();
        stamp = target.stamp();
        handshake = target.handshake();
    }

    /** {@code mapping} is the digest of the task's scripts. */
    void reconcile(String mapping) {
        Landings landings = new Landings(ledger.database(), task);
        // Roots that this task has sent nothing to may come and go.
        List<String> left = stamp.lostRoots().stream()
                .filter(root -> ledger.rows().hasClaimsBelow(task, root))
                .toList();
        Optional<String> cause = causeOfDrift(!left.isEmpty());
        if (cause.isPresent()) {
            if (stamp.drift() == Drift.OLDER_LEDGER) {
                effects.perform(() -> stamp.closeUnknownRuns(handshake.heldOrFirstRoot(anyReference())));
                // The target's memory of those runs may not reach back far enough.
                landings.markIncomplete();
                ledger.outdated();
                target.transport()
                        .receipts(
                                target.origin().sender(),
                                stamp.lastRun(),
                                past -> ledger.later(() -> recover(past, mapping)));
            } else {
                ledger.targetReplaced();
            }
            compareAll();
            reporter.note(cause.get() + ", so the ledger was compared with it, and what differs is offered again");
            left.forEach(root -> reporter.note(
                    "the copies in " + root + " stay there, and this task no longer checks or changes them"));
        }
        if (stamp.isMissing() && !landings.knows(Location.TOP)) {
            if (holdsFilesAlready()) {
                landings.markIncomplete();
            } else {
                stamp.foundEmpty();
            }
        }
        if (stamp.isMissing()
                && !target.wasFoundEmpty()
                && handshake.converts()
                && target.task().settings().get(SyncSettings.DELETES)) {
            LostClaims.recover(target, ownFolders(), ledger, mapping);
        }
        // For a new target the stamp is raised only now, so that the next run finds the same drift if this one is cut
        // off.
        if (cause.isPresent() || stamp.isMissing()) {
            Optional<String> reference = anyReference();
            if (cause.isPresent() || reference.isPresent()) {
                effects.perform(() -> stamp.advance(handshake.heldOrFirstRoot(reference)));
            }
        }
        ledger.transaction(() -> {
            stamp.saveHandshake();
            if (cause.isPresent()) {
                stamp.caughtUp();
            }
            // An edited script may be what mends a parked file.
            if (new Facts(ledger.database()).change("mapping " + task, mapping)) {
                ledger.retry(Location.TOP);
            }
        });
    }

    private List<String> ownFolders() {
        return stamp.targetUri().map(List::of).orElseGet(handshake::rootReferences);
    }

    private Optional<String> anyReference() {
        return ledger.rows().anyReference(task).filter(handshake::holds);
    }

    private Optional<String> causeOfDrift(boolean hasLeftARoot) {
        if (stamp.drift() == Drift.OLDER_LEDGER) {
            return Optional.of(
                    "the target has had later runs than this ledger knows of, as when the state folder is put back from a backup");
        }
        if (hasLeftARoot) {
            return Optional.of("the target's roots have changed to " + handshake.roots());
        }
        return stamp.drift() == Drift.OTHER_TARGET
                ? Optional.of("this is a new target, or one that has been emptied or put back from a backup")
                : Optional.empty();
    }

    /** Records a landing that the ledger may have lost. */
    private void recover(PastReceipt past, String mapping) {
        ledger.recover(past.source(), past.time(), past.reference(), past.checksum(), past.mode(), past.modified());
        Location oldSource = past.movedFrom();
        if (oldSource != null) {
            ledger.find(oldSource)
                    .filter(old ->
                            old.claim() != null && old.requireClaim().sent().contains(past.checksum()))
                    .ifPresent(old ->
                            ledger.renamed(old, past.source(), target.task().reference(past.source())));
        }
        // The target keeps no receipts of removals, but a file shows that those in its way had gone.
        ledger.rows()
                .inTheWayOf(task, past.reference())
                .forEach(target.task().settings().get(SyncSettings.DELETES) ? ledger::deleted : ledger::retired);
        if (past.consumed()) {
            ledger.detach(past.source(), past.reference(), past.checksum());
        } else {
            ledger.reclaim(
                    past.source(),
                    new Row.Seen("", past.checksum().length(), past.modified(), 0, null),
                    new Row.Claim(past.reference(), mapping, null, Set.of(past.checksum()), Row.Claim.ANY_MODE));
        }
    }

    private void compareAll() {
        ledger.flush();
        reporter.activity("Comparing the ledger with the target");
        ledger.rows().forEach(task, row -> {
            Row.Claim claim = row.claim();
            if (claim != null && handshake.holds(claim.reference())) {
                batch.add(row);
            } else if (claim != null) {
                correct(row, null);
            }
            if (batch.size() == BATCH) {
                compareBatch();
            }
        });
        compareBatch();
        ledger.flush();
        ledger.retry(Location.TOP);
        reporter.activity("");
    }

    private void compareBatch() {
        if (batch.isEmpty()) {
            return;
        }
        target.control().checkpoint();
        Iterator<Outcome> copies = target.statUnlessOutage(
                        batch.stream()
                                .map(row -> row.requireClaim().reference())
                                .toList(),
                        batch.stream().mapToLong(row -> row.seen().size()).sum())
                .iterator();
        // A copy that cannot be read is in doubt like a missing one, so its file is offered again.
        batch.forEach(row -> correct(row, copies.next() instanceof Outcome.Landed copy ? copy.checksum() : null));
        batch.clear();
    }

    private void correct(Row row, @Nullable Checksum atTarget) {
        stamp.drift()
                .correct(row, atTarget)
                .ifPresent(claim -> ledger.later(() -> {
                    if (row.status() == Row.Status.LANDED) {
                        ledger.reopen(row, row.seen().outdated(), claim);
                    } else {
                        ledger.amend(row, row.seen().outdated(), claim);
                    }
                }));
    }

    /** That is so after the state folder was lost, and restore must then look beyond the ledger. */
    private boolean holdsFilesAlready() {
        Consumer<String> stopAtTheFirst = file -> {
            throw new Control.Stopped();
        };
        try {
            for (String folder : ownFolders()) {
                target.transport().list(folder, stopAtTheFirst, problem -> {});
            }
            return false;
        } catch (Control.Stopped foundOne) {
            return true;
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
            // A sender need not have been granted List, and then it may hold some.
            return true;
        }
    }
}
