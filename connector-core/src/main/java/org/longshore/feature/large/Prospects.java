package org.longshore.feature.large;

import java.util.Optional;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Facts;
import org.longshore.task.Task;
import org.longshore.wire.LargeFile;

/** Judges whether a later run may go on with a file that has been begun. In doubt it may, since parts expire anyway. */
record Prospects(Task task, Ledger ledger) {
    /** Remembers which folder the file's root is, so that the bare mount point of a share can be told from it. */
    void noteRootOf(Location file) {
        task.namespace()
                .rootOf(file)
                .ifPresent(root -> inodeOf(root).ifPresent(inode -> facts().change(factOf(root), inode)));
    }

    boolean mayGoOn(Begun file) {
        Optional<Row.Status> status = ledger.find(file.source()).map(Row::status);
        try {
            return task.source()
                    .stat(file.source())
                    .map(now -> status.filter(Prospects::isToBeSent).isPresent()
                            && LargeFile.versionOf(now).equals(file.version()))
                    .orElseGet(() -> isRootAway(file.source()));
        } catch (Failure failure) {
            // The parts of a file that has been closed to the sender must not stay open to others.
            return failure.fault() != Fault.DENIED;
        }
    }

    private static boolean isToBeSent(Row.Status status) {
        return status == Row.Status.PENDING || status == Row.Status.FAILED;
    }

    private boolean isRootAway(Location file) {
        return task.namespace()
                .rootOf(file)
                .filter(root -> facts().get(factOf(root))
                        .filter(noted -> !inodeOf(root).equals(Optional.of(noted)))
                        .isPresent())
                .isPresent();
    }

    private Optional<String> inodeOf(Location root) {
        return task.source().stat(root).map(Entry::inodeText);
    }

    private String factOf(Location root) {
        return "parts " + task.key() + " " + root.path();
    }

    private Facts facts() {
        return new Facts(ledger.database());
    }
}
