package org.longshore.send;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.state.Row;

/** Brings up to date the row of a file that has the version which landed, without sending anything. */
record Recheck(Run run) {
    /**
     * Returns the row as it now stands. A file that was read just after its last change is read again, and if it has
     * changed although its times have not, the row no longer matches it.
     */
    Row apply(Entry entry, Row row) {
        Row.Claim claim = row.claim();
        Checksum landed = claim == null ? null : claim.landed();
        boolean isBack =
                row.status() == Row.Status.GONE && claim != null && landed != null && claim.isSettledOn(landed);
        if (!row.isAt(entry) || (row.status() != Row.Status.LANDED && !isBack)) {
            return row;
        }
        Instant now = Instant.now();
        Instant recheck = row.seen().recheck();
        Row.Seen seen = Row.Seen.of(entry).recheckUntil(recheck != null && recheck.isAfter(now) ? recheck : null);
        if (recheck != null && !hasContent(entry, landed)) {
            return row.with(Row.Status.PENDING, claim).with(seen.outdated());
        }
        Row current = row.with(Row.Status.LANDED, claim).with(seen);
        if (isBack || seen.inode() != row.seen().inode() || !Objects.equals(seen.recheck(), recheck)) {
            run.books().eventually(() -> run.ledger().save(current));
        }
        return current;
    }

    private boolean hasContent(Entry entry, @Nullable Checksum landed) {
        try {
            return run.store().checksum(entry).equals(landed);
        } catch (Failure reportedWhenItIsSent) {
            return false;
        }
    }
}
