package org.longshore.send.departure;

import org.longshore.ledger.History;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.spi.Entry;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Trait;
import org.longshore.task.Task;

/**
 * A disk gives a new file the inode of one that was deleted. If that is a copy which kept its mtime, as {@code cp -p} and
 * {@code tar} make, it looks like the old file under a new name.
 */
record ReusedInodes(Task task, Ledger ledger) {
    /** Whether the file, which has the row's inode, must be taken for another than the row's. */
    boolean isReusedBy(Entry file, Row old) {
        if (!task.has(Trait.LOCAL)) {
            return false;
        }
        // Where it knows no birth time, Java gives the mtime.
        if (!file.created().equals(file.modified())) {
            return LocalFiles.changedIn(old.seen().version())
                    .filter(file.created()::isAfter)
                    .isPresent();
        }
        // The rename that took the old name away has set the ctime, and came before the run that missed that name.
        return old.status() == Row.Status.GONE
                && new History(ledger.database())
                        .last(task.key(), old.source(), History.Kind.ARCHIVED)
                        .filter(archived -> archived.time().plusMillis(1).isAfter(file.changed()))
                        .isEmpty();
    }
}
