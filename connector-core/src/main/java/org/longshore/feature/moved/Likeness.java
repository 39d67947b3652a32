package org.longshore.feature.moved;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.task.Task;

/**
 * How far a new root is like one that has left the config.
 *
 * @param present how many of the old root's landed files are in the new one, by their paths
 * @param compared how many of those were read
 * @param identical how many of these have the content that landed
 */
record Likeness(long present, long missing, int compared, int identical) {
    private static final int MOST_COMPARED = 20;

    static Likeness of(Task task, Ledger ledger, Location from, Location to, Control control) {
        AtomicReference<Likeness> found = new AtomicReference<>(new Likeness(0, 0, 0, 0));
        ledger.rows().forEach(task.key(), false, id -> true, row -> {
            control.checkpoint();
            if (from.holds(row.source()) && row.claim() != null) {
                Location there =
                        to.resolve(row.source().path().substring(from.path().length()));
                found.set(requireNonNull(found.get()).with(task, row.requireClaim(), there));
            }
        });
        return requireNonNull(found.get());
    }

    private Likeness with(Task task, Row.Claim claim, Location location) {
        try {
            Entry file = task.file(location);
            // Empty files are alike everywhere.
            if (compared == MOST_COMPARED || file.size() == 0) {
                return new Likeness(present + 1, missing, compared, identical);
            }
            boolean same = claim.sent().contains(task.source().checksum(file));
            return new Likeness(present + 1, missing, compared + 1, identical + (same ? 1 : 0));
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
            return new Likeness(present, missing + 1, compared, identical);
        }
    }

    /** A mirror would delete the copy of each file that is missing, as it may be while the folder is still being copied. */
    boolean provesAMove(boolean mirror) {
        return 2 * identical > compared && (mirror ? missing == 0 : present > missing);
    }

    boolean suggestsAMove() {
        return identical > 0;
    }
}
