package org.longshore.send;

import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Facts;
import org.longshore.state.History;
import org.longshore.state.Row;
import org.longshore.wire.Origin;

/**
 * Takes away the old copy of a file that has landed under a new name. It is the same file only if its inode, mtime and
 * content all are, and its old name is gone: a second hard link, or a file with equal content, is no rename.
 */
record Renames(Run run, Filter filter, Mapping mapping) {
    /** Call it before the run lands anything. It outlasts a run that is cut off. */
    void begin() {
        Facts facts = new Facts(run.database());
        long last = new History(run.database()).lastId();
        // Ids start again when all events have expired.
        if (facts.get(fact()).map(Long::valueOf).filter(mark -> mark <= last).isEmpty()) {
            facts.put(fact(), Long.toString(last));
        }
    }

    void passOn() {
        Facts facts = new Facts(run.database());
        long last = new History(run.database()).lastId();
        CopyRemoval removal = new CopyRemoval(run, mapping, Origin.Keep.TRASH);
        run.ledger().forEachTwin(run.key(), facts.get(fact()).map(Long::valueOf).orElse(last), twins -> {
            run.control().checkpoint();
            run.ledger()
                    .find(run.key(), twins.earlier())
                    .filter(row -> run.task().namespace().rootOf(row.source()).isPresent()
                            && filter.excludes(row.lastSeen()).isEmpty())
                    // If both names are gone, each would pass for the other's old name, and no copy would be left.
                    .filter(row -> Departures.isGone(run, row.source()) && isThere(twins.later()))
                    .ifPresent(row -> removal.add(row, () -> renamed(row, twins.later())));
        });
        if (removal.finish()) {
            moveMark(last);
        }
    }

    /** For a run that began with an empty ledger, and so has nothing to compare with. */
    void skip() {
        moveMark(new History(run.database()).lastId());
    }

    private void moveMark(long event) {
        run.books().eventually(() -> new Facts(run.database()).change(fact(), Long.toString(event)));
    }

    private boolean isThere(Location source) {
        try {
            return run.store().stat(source).filter(Entry::isFile).isPresent();
        } catch (Failure reportedByTheScan) {
            return false;
        }
    }

    private void renamed(Row row, Location to) {
        run.books().renamed(row, to);
        if (run.isMirror()) {
            run.books().countDeleted(row, CopyRemoval.claimOf(row));
        }
    }

    private String fact() {
        return "renames " + run.key();
    }
}
