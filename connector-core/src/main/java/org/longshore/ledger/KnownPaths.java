package org.longshore.ledger;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.state.Pages;

/** Searches the sources and references that the state has a record of, also those of files that are gone. */
public record KnownPaths(Database database, String task) {
    private static final int ROWS_AT_A_TIME = 5000;

    /** {@code reference} is empty text for a file that has none. */
    public record Known(Location source, String reference) {}

    /**
     * Visits those that contain the text, in any letter case, until the visitor returns false. A source may come more
     * than once. Each query reads a few thousand rows, so that a search does not hold up a run.
     */
    public void search(String text, Predicate<Known> visitor) {
        for (String table : List.of("file", "landing")) {
            String after = "";
            for (Optional<String> end = endOfPage(table, after); end.isPresent(); end = endOfPage(table, after)) {
                List<Known> page = database.query(
                        "SELECT DISTINCT source, coalesce(reference, '') FROM " + table
                                + " WHERE task = ?1 AND source > ?2 AND source <= ?3"
                                + " AND (instr(lower(source), ?4) OR instr(lower(reference), ?4)) ORDER BY source",
                        row -> new Known(new Location(row.getString(1)), row.getString(2)),
                        task,
                        after,
                        end.get(),
                        text);
                if (!page.stream().allMatch(visitor)) {
                    return;
                }
                after = end.get();
            }
        }
    }

    /** Visits the sources that have no reference, such as those that have failed or are left out. */
    public void forEachUnplaced(Consumer<Location> action) {
        Pages.forEach(
                "",
                after -> database.query(
                        "SELECT source FROM file WHERE task = ? AND source > ? AND +reference IS NULL ORDER BY source LIMIT ?",
                        row -> new Location(row.getString(1)),
                        task,
                        after,
                        Pages.SIZE),
                Location::path,
                action);
    }

    private Optional<String> endOfPage(String table, String after) {
        return database.first(
                "SELECT source FROM (SELECT source FROM " + table
                        + " WHERE task = ? AND source > ? ORDER BY source LIMIT ?)" + " ORDER BY source DESC LIMIT 1",
                row -> row.getString(1),
                task,
                after,
                ROWS_AT_A_TIME);
    }
}
