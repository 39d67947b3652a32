package org.longshore.send;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Detached;
import org.longshore.state.History;
import org.longshore.state.Row;
import org.longshore.task.Task;

/** Keeps one owner for each reference, and commits what is about to be sent there. Call it within a transaction. */
record Claims(Task task, List<Task> allTasks, Books books) {
    /** Makes the parcel the one owner of its reference, or returns a conflict that names the other. */
    Optional<Failure> claim(Parcel parcel) {
        String reference = parcel.claim().reference();
        Location source = parcel.entry().location();
        Row owner = otherOwner(source, reference).orElse(null);
        if (owner != null
                && owner.status() == Row.Status.GONE
                && owner.task().equals(task.key())
                && !SyncSettings.isMirror(task.settings())) {
            // Neither gives it a right to replace the copy: the target adopts it, or goes by IngestOverwrite.
            if (owner.seen().inode() != 0 && owner.seen().isSameFileAs(parcel.entry())) {
                books.renamed(owner, source);
                // Until the receipt comes, this is all that knows of the copy.
                Optional.ofNullable(owner.claim())
                        .map(Row.Claim::landed)
                        .ifPresent(landed -> new Detached(books.ledger().database(), task.key())
                                .add(new Detached.Copy(reference, owner.source(), landed)));
            } else if (parcel.terms().overwrite()) {
                books.retired(owner, requireNonNull(owner.claim()));
            } else {
                return Optional.of(Failure.conflict(reference + " is the copy of " + task.reference(owner.source())
                        + ", which has left the source; give " + task.reference(source)
                        + " another reference, or set IngestOverwrite=True to make that copy an earlier version"));
            }
        } else if (owner != null) {
            if (isConfigured(owner)) {
                return Optional.of(Failure.conflict(task.reference(source) + " and "
                        + owner.source().path()
                        + (owner.task().equals(task.key()) ? "" : " (task " + owner.task() + ")")
                        + " both have the reference " + reference + "; rename one of them, or change the script"));
            }
            // Its task or root has left the config. Its right to replace is not passed on.
            books.ledger().forget(owner);
        }
        boolean knowsChecksum = parcel.markClaimed();
        save(parcel, parcel.claim());
        if (!parcel.isInDoubt()) {
            books.event(source, History.Kind.SEEN, null, null, parcel.entry().size() + " bytes");
            if (knowsChecksum) {
                sent(parcel);
            }
        }
        return Optional.empty();
    }

    /** For a parcel whose checksum was not known when it was claimed. */
    void sending(Parcel parcel) {
        save(parcel, parcel.claim());
        sent(parcel);
    }

    /** Takes back the claim of a parcel that certainly did not land, and returns the claim that is left. */
    Row.@Nullable Claim withdraw(Parcel parcel) {
        Row.Claim left = parcel.isInDoubt() ? parcel.claim() : parcel.offer().oldClaim();
        if (left != null
                && otherOwner(parcel.entry().location(), left.reference()).isPresent()) {
            left = null;
        }
        save(parcel, left);
        return left;
    }

    private void sent(Parcel parcel) {
        books.event(parcel.entry().location(), History.Kind.SENT, parcel.claim().reference(), parcel.checksum(), "");
    }

    private void save(Parcel parcel, Row.@Nullable Claim claim) {
        int attempts = Row.attemptsAt(parcel.entry(), parcel.offer().before());
        books.ledger()
                .save(Row.of(task.key(), parcel.entry(), Row.Status.PENDING, claim)
                        .with(new Row.Trouble(Row.Cause.OTHER, "", attempts, null)));
    }

    private Optional<Row> otherOwner(Location source, String reference) {
        return books.ledger()
                .owner(reference)
                .filter(owner ->
                        !(owner.task().equals(task.key()) && owner.source().equals(source)));
    }

    private boolean isConfigured(Row row) {
        return allTasks.stream()
                .anyMatch(other -> other.key().equals(row.task())
                        && other.namespace().rootOf(row.source()).isPresent());
    }
}
