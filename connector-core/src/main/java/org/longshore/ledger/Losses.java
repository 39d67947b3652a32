package org.longshore.ledger;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.longshore.spi.Location;
import org.longshore.state.Database;

/** Copies that had landed, and that verify has found missing or altered. It is for people, and a run only takes care not to move them. */
public record Losses(Database database, String task) {
    // A loss is over once its file has landed there again, or the ledger no longer expects a copy there.
    private static final String OPEN = """
            task = ?1
            AND (EXISTS (SELECT 1 FROM file WHERE reference = loss.reference)
                OR EXISTS (SELECT 1 FROM detached WHERE reference = loss.reference))
            AND NOT EXISTS (SELECT 1 FROM landing
                WHERE task = ?1 AND source IN (loss.source, (SELECT source FROM file WHERE reference = loss.reference))
                    AND time > loss.since AND kind = 'LANDED' AND reference = loss.reference)""";

    public record Loss(String reference, Location source, String reason, Instant since) {}

    /** {@code deep} says that it took reading every byte to find it. A loss that is still open keeps its age. */
    public void add(String reference, Location source, String reason, boolean deep) {
        database.update(
                "INSERT INTO loss VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE" + " SET since = iif(" + OPEN
                        + ", since, ?6), source = ?3, reason = ?4, deep = ?5",
                task,
                reference,
                source.path(),
                reason,
                deep,
                database.now());
    }

    /** For a copy that is in order. A look that did not read every byte does not overrule one that did. */
    public void remove(String reference, boolean deep) {
        database.update("DELETE FROM loss WHERE task = ? AND reference = ? AND deep <= ?", task, reference, deep);
    }

    public void removeThoseThatAreOver() {
        database.update("DELETE FROM loss WHERE task = ?1 AND NOT (" + OPEN + ")", task);
    }

    public long count() {
        return database.number("SELECT count(*) FROM loss WHERE " + OPEN, task);
    }

    public Optional<Loss> find(String reference) {
        return query(" AND reference = ?2", task, reference).stream().findFirst();
    }

    /** In order of reference. */
    public List<Loss> page(String afterReference, int most) {
        return query(" AND reference > ?2 ORDER BY reference LIMIT ?3", task, afterReference, most);
    }

    private List<Loss> query(String condition, Object... arguments) {
        return database.query(
                "SELECT reference, source, reason, since FROM loss WHERE " + OPEN + condition,
                row -> new Loss(
                        row.getString(1),
                        new Location(row.getString(2)),
                        row.getString(3),
                        Instant.ofEpochMilli(row.getLong(4))),
                arguments);
    }
}
