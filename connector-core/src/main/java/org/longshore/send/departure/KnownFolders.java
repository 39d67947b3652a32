package org.longshore.send.departure;

import java.util.Optional;
import org.longshore.spi.Location;
import org.longshore.state.Database;

/** Which folder stood at each path of a mirror's source, so that a bare mount point is not taken for an emptied share. */
public record KnownFolders(Database database, String task) {
    /** {@code mount} says whether it was on another file system than its parent. */
    public record Known(String identity, boolean mount) {}

    public Optional<Known> find(Location folder) {
        return database.first(
                "SELECT identity, mount FROM folder WHERE task = ? AND source = ?",
                row -> new Known(row.getString(1), row.getBoolean(2)),
                task,
                folder.path());
    }

    public void save(Location folder, Known known) {
        database.update(
                "INSERT OR REPLACE INTO folder VALUES (?, ?, ?, ?)",
                task,
                folder.path(),
                known.identity(),
                known.mount());
    }

    /** Forgets the folders that have no row of the ledger below them. */
    public void prune() {
        database.update(
                "DELETE FROM folder WHERE task = ? AND source <> '/' AND NOT EXISTS (SELECT 1 FROM file f WHERE f.task = folder.task AND f.source > folder.source || '/' AND f.source < folder.source || '0')",
                task);
    }
}
