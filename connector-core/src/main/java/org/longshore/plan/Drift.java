package org.longshore.plan;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.ledger.Row;
import org.longshore.spi.Checksum;
import org.longshore.wire.Stamp;

/**
 * Whether a ledger is of its target as that is now. Before a run changes anything, it leaves its number at the target,
 * as a stamp. The next run expects to find that number.
 */
public enum Drift {
    NONE,
    /** The stamp is higher, as when the state folder is put back from a backup. */
    OLDER_LEDGER,
    /** The stamp is lower or missing: the target is another, or has been emptied or put back from a backup. */
    OTHER_TARGET;

    /**
     * The storage's own stamp counts where it has one, because its connector's state may be lost or shared.
     *
     * @param issued the last number that may have reached the target
     * @param confirmed what the target answered when it was last stamped
     */
    public static Drift between(long issued, Stamp confirmed, Stamp found) {
        if (Math.max(found.stored(), found.remembered()) > issued) {
            return OLDER_LEDGER;
        }
        boolean behind = confirmed.stored() > 0
                ? found.stored() < confirmed.stored()
                : found.remembered() < confirmed.remembered();
        return behind ? OTHER_TARGET : NONE;
    }

    /**
     * The claim that a row is to have, given what is at its reference. Empty if it stays as it is. With an older ledger,
     * other content is taken for what the task's own later runs have landed.
     */
    public Optional<Row.Claim> correct(Row row, @Nullable Checksum atTarget) {
        Row.Claim claim = row.requireClaim();
        if (atTarget != null && atTarget.equals(claim.landed())) {
            return Optional.empty();
        }
        if (atTarget != null && (this == OLDER_LEDGER || claim.sent().contains(atTarget))) {
            return Optional.of(claim.confirmed(atTarget).withMode(Row.Claim.ANY_MODE));
        }
        // The copy of a file that has left the source cannot be sent again, so verify must go on missing it.
        return row.status() == Row.Status.GONE ? Optional.empty() : Optional.of(claim.doubted());
    }
}
