package org.longshore.ledger;

import org.longshore.spi.Location;
import org.longshore.state.Database;

/** A root of the task that now has another path. */
public record RootMove(Database database, String task, Location from, Location to) {
    /**
     * Gives the paths in one column of a table their new root. The table must have a column {@code task}. A row whose
     * new path is taken keeps its old one.
     */
    public void rewrite(String table, String column) {
        // The paths are marked first, because one root may lie inside the other.
        String marked = " WHERE task = ?1 AND %2$s > '*' AND %2$s < '+'";
        database.update(
                ("UPDATE %1$s SET %2$s = '*' || %2$s WHERE " + Rows.AT_OR_BELOW.replace("source", "%2$s"))
                        .formatted(table, column),
                task,
                Rows.stem(from));
        database.update(
                ("UPDATE OR IGNORE %1$s SET %2$s = iif(%2$s = '*' || ?2, ?3, ?5 || substr(%2$s, length(?4) + 2))"
                                + marked)
                        .formatted(table, column),
                task,
                from.path(),
                to.path(),
                Rows.stem(from),
                Rows.stem(to));
        database.update(("UPDATE OR REPLACE %1$s SET %2$s = substr(%2$s, 2)" + marked).formatted(table, column), task);
    }
}
