package org.longshore.send.batch;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Words;
import org.longshore.ledger.History;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.plan.Offer;
import org.longshore.plan.Ownership;
import org.longshore.plan.Policy;
import org.longshore.send.report.RunReporter;
import org.longshore.send.transfer.Transfer;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;

/** Keeps one owner for each reference, and records what is about to be sent there. Call it within a transaction. */
public record Claims(Task task, List<Task> allTasks, Policy policy, Ledger ledger, RunReporter reporter) {
    /** Makes the transfer the one owner of its reference, or returns a conflict that names the other. */
    Optional<Failure> claim(Transfer transfer) {
        Offer offer = transfer.offer();
        Optional<Failure> conflict =
                otherOwner(offer.source(), offer.reference()).flatMap(owner -> displace(owner, offer));
        if (conflict.isEmpty()) {
            boolean isFirstAttempt = !transfer.isClaimed();
            transfer.claimed(ledger.claim(offer.entry(), offer.before(), transfer.claim()));
            if (isFirstAttempt) {
                ledger.addEvent(
                        offer.source(),
                        History.Kind.SEEN,
                        null,
                        null,
                        Words.count(offer.entry().size(), "byte"));
                if (transfer.checksum() != null) {
                    addSentEvent(transfer);
                }
            }
        }
        return conflict;
    }

    /** The file gains no right to replace the owner's copy: the target adopts that, or goes by IngestOverwrite. */
    private Optional<Failure> displace(Row owner, Offer offer) {
        String source = task.reference(offer.source());
        switch (Ownership.decide(task.key(), offer.entry(), owner, isConfigured(owner), policy)) {
            case RENAMED -> {
                ledger.renamed(owner, offer.source(), source);
                reporter.renamed(owner.source());
                // Until the receipt comes, nothing else knows of the copy.
                Optional.ofNullable(owner.requireClaim().landed())
                        .ifPresent(landed -> ledger.detach(owner.source(), offer.reference(), landed));
            }
            case RETIRED -> ledger.retired(owner);
            case ABANDONED -> ledger.forget(owner);
            case CONFLICT_WITH_ARCHIVED -> {
                return Optional.of(Failure.conflict(offer.reference() + " is the copy of "
                        + task.reference(owner.source()) + ", which has left the source; give " + source
                        + " another reference, or set IngestOverwrite=True to make that copy an earlier version"));
            }
            case CONFLICT -> {
                return Optional.of(Failure.conflict(source + " and "
                        + owner.source().path()
                        + (owner.task().equals(task.key()) ? "" : " (task " + owner.task() + ")")
                        + " both have the reference " + offer.reference()
                        + "; rename one of them, or change the script"));
            }
        }
        return Optional.empty();
    }

    /** For a transfer whose checksum was not known when it was claimed. */
    void addChecksum(Transfer transfer) {
        transfer.claimed(ledger.claim(transfer.entry(), transfer.offer().before(), transfer.claim()));
        addSentEvent(transfer);
    }

    /** Takes back what the transfer certainly did not land, and returns the claim that is left. */
    Row.@Nullable Claim withdraw(Transfer transfer) {
        Offer offer = transfer.offer();
        Row.Claim old = offer.oldClaim();
        // A proxy may have sent the request twice, and the copy would be stale in silence if the other one had landed.
        boolean replaces = old != null && old.reference().equals(offer.reference()) && transfer.wasUploaded();
        Row.Claim left = transfer.isInDoubt() || replaces ? transfer.claim() : old;
        if (left != null && otherOwner(offer.source(), left.reference()).isPresent()) {
            left = null;
        }
        ledger.claim(offer.entry(), offer.before(), left);
        return left;
    }

    private void addSentEvent(Transfer transfer) {
        ledger.addEvent(transfer.offer().source(), History.Kind.SENT, transfer.reference(), transfer.checksum(), "");
    }

    private Optional<Row> otherOwner(Location source, String reference) {
        return ledger.rows().otherOwner(reference, task.key(), source);
    }

    private boolean isConfigured(Row row) {
        return allTasks.stream()
                .anyMatch(other -> other.key().equals(row.task())
                        && other.namespace().rootOf(row.source()).isPresent());
    }
}
