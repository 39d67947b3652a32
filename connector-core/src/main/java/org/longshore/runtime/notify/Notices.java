package org.longshore.runtime.notify;

import java.util.List;
import java.util.Optional;
import org.longshore.state.Database;

/** The troubles that have been announced, and the notices that no listener has taken yet. Both outlast the process. */
record Notices(Database database) {
    /** A notice that is still to be sent. */
    record Waiting(long id, String task, String json) {}

    List<String> announced(String task) {
        return database.query("SELECT kind FROM trouble WHERE task = ? ORDER BY kind", row -> row.getString(1), task);
    }

    /** Records the change and its notice together, so that a crash neither loses nor repeats one. */
    void add(String task, Notice notice) {
        database.transaction(() -> {
            int changed = database.update(
                    notice.begins()
                            ? "INSERT OR IGNORE INTO trouble VALUES (?, ?)"
                            : "DELETE FROM trouble WHERE task = ? AND kind = ?",
                    task,
                    notice.trouble());
            if (changed > 0) {
                database.update("INSERT INTO notice (task, json) VALUES (?, ?)", task, notice.toJson());
            }
        });
    }

    /** The oldest notice after the one with this id. */
    Optional<Waiting> after(long id) {
        return database.first(
                "SELECT id, task, json FROM notice WHERE id > ? ORDER BY id LIMIT 1",
                row -> new Waiting(row.getLong(1), row.getString(2), row.getString(3)),
                id);
    }

    long count(String task) {
        return database.number("SELECT count(*) FROM notice WHERE task = ?", task);
    }

    void remove(Waiting notice) {
        database.update("DELETE FROM notice WHERE id = ?", notice.id());
    }
}
