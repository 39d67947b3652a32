package org.longshore.plan;

import java.time.Instant;
import java.util.Objects;
import org.longshore.ledger.Row;
import org.longshore.spi.Entry;

/**
 * Brings up to date the row of a file that still has the version which landed. A file that was read just after its last
 * change can have changed again without moving its times, so it is read once more.
 */
public final class Recheck {
    private Recheck() {}

    /** Whether the row says that this version has landed. A file that has come back to an archive counts too. */
    public static boolean appliesTo(Entry file, Row row) {
        return row.isAt(file)
                && (row.status() == Row.Status.LANDED
                        || (row.status() == Row.Status.GONE
                                && row.requireClaim().isSettled()));
    }

    public static boolean needsReading(Row row) {
        return row.seen().recheck() != null;
    }

    /**
     * The row as the planner is to see it.
     *
     * @param hasLandedContent false if the file was read, and differs from what has landed
     */
    public static Row apply(Entry file, Row row, boolean hasLandedContent, Instant now) {
        Instant recheck = row.seen().recheck();
        Row.Seen seen = Row.Seen.of(file).recheckUntil(recheck != null && recheck.isAfter(now) ? recheck : null);
        return hasLandedContent
                ? row.with(Row.Status.LANDED, row.claim()).with(seen)
                : row.with(Row.Status.PENDING, row.claim()).with(seen.outdated());
    }

    /** Whether the ledger must be told. A file that has changed gets its new row when it is sent. */
    public static boolean isNews(Row before, Row after) {
        return after.status() == Row.Status.LANDED
                && (before.status() != after.status()
                        || before.seen().inode() != after.seen().inode()
                        || !Objects.equals(before.seen().recheck(), after.seen().recheck()));
    }
}
