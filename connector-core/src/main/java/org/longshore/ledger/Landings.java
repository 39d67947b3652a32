package org.longshore.ledger;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Database;
import org.longshore.state.Facts;
import org.longshore.state.Pages;

/** Which content each source had at the target, from when. It never expires, because restore goes by it. */
public record Landings(Database database, String task) {
    private static final String COLUMNS = "source, time, kind, reference, checksum, mode, modified, renamed_to";

    // A clock that is set back must not change the order of one file's rows.
    private static final String NEXT_TIME =
            "max(?3, coalesce((SELECT max(time) + 1 FROM landing WHERE task = ?1 AND source = ?2), 0))";

    // The sources at or below ?2 that come after ?3, as one range of the key.
    private static final String PAGE_BELOW =
            "task = ?1 AND source >= max(?2, ?3) AND source < ?2 || '0' AND source <> ?3 AND (source = ?2 OR source >= ?2 || '/')";

    public enum Kind {
        LANDED,
        /** From this time the content, which is that of the row before, was no longer current. */
        DELETED,
        /** The same, because it has landed under another name. */
        RENAMED
    }

    public record Landing(
            Location source,
            Instant time,
            Kind kind,
            String reference,
            Checksum checksum,
            int mode,
            Instant modified,
            @Nullable Location renamedTo) {}

    void landed(Location source, Instant time, String reference, Checksum checksum, int mode, Instant modified) {
        database.update(
                "INSERT INTO landing VALUES (?1, ?2, " + NEXT_TIME + ", 'LANDED', ?4, ?5, ?6, ?7, NULL)",
                task,
                source.path(),
                time,
                reference,
                checksum.toString(),
                mode,
                modified);
    }

    void grown(Location source, Checksum checksum, int mode, Instant modified) {
        database.update(
                "UPDATE landing SET checksum = ?3, mode = ?4, modified = ?5 WHERE task = ?1 AND source = ?2"
                        + " AND time = (SELECT max(time) FROM landing WHERE task = ?1 AND source = ?2)",
                task,
                source.path(),
                checksum.toString(),
                mode,
                modified);
    }

    /** The source's copy has been deleted or, if a new name is given, has moved. */
    void ended(Location source, Instant time, @Nullable Location renamedTo) {
        database.update(
                "INSERT INTO landing SELECT task, source, " + NEXT_TIME
                        + ", ?4, reference, checksum, mode, modified, ?5"
                        + " FROM landing WHERE task = ?1 AND source = ?2 ORDER BY time DESC LIMIT 1",
                task,
                source.path(),
                time,
                (renamedTo == null ? Kind.DELETED : Kind.RENAMED).name(),
                renamedTo == null ? null : renamedTo.path());
    }

    /** A reference that a source has landed at, with all the content that it has had there, and the widest mode of that. */
    public record Place(Location source, Row.Claim claim) {}

    /** Visits the places of the sources at or below the location that have permissions which the mode lacks. */
    public void forEachWider(Location location, int mode, Consumer<Place> action) {
        Pages.forEach(
                "",
                after -> database.query(
                        "SELECT source, reference, group_concat(DISTINCT checksum), max(mode) FROM landing WHERE "
                                + PAGE_BELOW
                                + " AND mode & ~?4 <> 0 GROUP BY source, reference ORDER BY source LIMIT ?5",
                        Landings::readPlace,
                        task,
                        Rows.stem(location),
                        after,
                        mode | 0400,
                        Pages.SIZE),
                place -> place.source().path(),
                action);
    }

    /** Narrows the rows up to a time, or all of them. */
    void narrow(Location source, String reference, int mode, @Nullable Instant until) {
        database.update(
                "UPDATE landing SET mode = mode & ? WHERE task = ? AND source = ? AND reference = ? AND time <= ?",
                mode,
                task,
                source.path(),
                reference,
                millis(until));
    }

    /**
     * Adds each old name that has permissions which its file has lost under the next name. The note is the time of the
     * rename and the mode that is left, as two numbers. A name that several files have left is added once.
     */
    public void addNamesWiderThanTheirNext(Backlog names) {
        // The new name's row is next to the rename in time, on either side.
        names.addAll("""
                SELECT ?1, source, max(time) || ' ' || mode FROM (
                    SELECT old.source, old.time, old.mode & next.mode AS mode FROM landing old INDEXED BY landing_renamed
                    CROSS JOIN landing next ON next.task = old.task AND next.source = old.renamed_to
                        AND next.time IN (
                            (SELECT max(time) FROM landing WHERE task = old.task AND source = old.renamed_to AND time <= old.time),
                            (SELECT min(time) FROM landing WHERE task = old.task AND source = old.renamed_to AND time > old.time))
                        AND next.checksum = old.checksum AND next.modified = old.modified
                    WHERE old.renamed_to IS NOT NULL AND old.task = ?2 AND old.mode & ~(next.mode | 256) <> 0)
                GROUP BY source""", task);
    }

    /** The places that the source had up to a time. */
    public List<Place> placesUntil(Location source, Instant until) {
        return database.query(
                "SELECT source, reference, group_concat(DISTINCT checksum), max(mode) FROM landing"
                        + " WHERE task = ? AND source = ? AND time <= ? GROUP BY reference",
                Landings::readPlace,
                task,
                source.path(),
                until);
    }

    private static Place readPlace(ResultSet row) throws SQLException {
        return new Place(
                new Location(row.getString(1)),
                new Row.Claim(row.getString(2), "", null, Checksum.parseAll(row.getString(3)), row.getInt(4)));
    }

    /** Notes that the target holds files of this task's place from before these records began. */
    public void markIncomplete() {
        new Facts(database).put("inherited " + task, "");
    }

    public boolean isIncomplete() {
        return new Facts(database).get("inherited " + task).isPresent();
    }

    /** Whether the source has ever landed with this content. */
    public boolean hasLanded(Location source, Checksum content) {
        return database.number(
                        "SELECT EXISTS (SELECT 1 FROM landing WHERE task = ? AND source = ? AND checksum = ?)",
                        task,
                        source.path(),
                        content.toString())
                > 0;
    }

    /** How often the source has landed with this content and mtime, since its copy was last deleted or moved. */
    public long timesLanded(Location source, Checksum content, Instant modified) {
        return database.number(
                "SELECT count(*) FROM landing WHERE task = ?1 AND source = ?2 AND checksum = ?3 AND modified = ?4 AND time >"
                        + " (SELECT coalesce(max(time), -1) FROM landing WHERE task = ?1 AND source = ?2 AND kind <> 'LANDED')",
                task,
                source.path(),
                content.toString(),
                modified);
    }

    public boolean knows(Location location) {
        return database.number(
                        "SELECT EXISTS (SELECT 1 FROM landing WHERE " + Rows.AT_OR_BELOW + ")",
                        task,
                        Rows.stem(location))
                > 0;
    }

    /** The source's last row at or before a time, or of all. */
    public Optional<Landing> last(Location source, @Nullable Instant at) {
        return database.first(
                "SELECT " + COLUMNS
                        + " FROM landing WHERE task = ? AND source = ? AND time <= ? ORDER BY time DESC LIMIT 1",
                Landings::read,
                task,
                source.path(),
                millis(at));
    }

    /** Visits the same for each source at or below the location, in order of path. */
    public void forEachLast(Location location, @Nullable Instant at, Consumer<Landing> action) {
        // With max(), SQLite takes the other columns from the row that has it.
        Pages.forEach(
                "",
                after -> database.query(
                        "SELECT " + COLUMNS + ", max(time) FROM landing WHERE " + PAGE_BELOW
                                + " AND time <= ?4 GROUP BY source ORDER BY source LIMIT ?5",
                        Landings::read,
                        task,
                        Rows.stem(location),
                        after,
                        millis(at),
                        Pages.SIZE),
                landing -> landing.source().path(),
                action);
    }

    /** When the row's content stopped being current, as far as the ledger knows. */
    public Instant endOf(Landing landing) {
        return landing.kind() != Kind.LANDED
                ? landing.time()
                : database.first(
                                "SELECT time FROM landing WHERE task = ? AND source = ? AND time > ? ORDER BY time LIMIT 1",
                                row -> Instant.ofEpochMilli(row.getLong(1)),
                                task,
                                landing.source().path(),
                                landing.time())
                        .orElseGet(database::now);
    }

    /** The source's last landing at each other reference that it has had since this landing, the earliest first. */
    public List<Landing> laterElsewhere(Landing landing) {
        return database.query(
                "SELECT " + COLUMNS
                        + ", max(time) FROM landing WHERE task = ? AND source = ? AND time > ? AND reference <> ? GROUP BY reference ORDER BY max(time)",
                Landings::read,
                task,
                landing.source().path(),
                landing.time(),
                landing.reference());
    }

    /** The source's first rename at or after a time. */
    public Optional<Landing> nextRename(Location source, Instant from) {
        return database.first(
                "SELECT " + COLUMNS
                        + " FROM landing WHERE task = ? AND source = ? AND time >= ? AND kind = 'RENAMED' ORDER BY time LIMIT 1",
                Landings::read,
                task,
                source.path(),
                from);
    }

    /** The name that a renamed file has come to, by this rename and by any later ones that left it unchanged. */
    public Location lastNameAfter(Landing rename) {
        Landing last = rename;
        while (true) {
            Location name = requireNonNull(last.renamedTo());
            // Another file may have left that name in the same run.
            Optional<Landing> next = nextRename(name, last.time().plusMillis(1))
                    .filter(later -> later.checksum().equals(rename.checksum())
                            && later.modified().equals(rename.modified()));
            if (next.isEmpty()) {
                return name;
            }
            last = next.get();
        }
    }

    private static long millis(@Nullable Instant at) {
        return at == null ? Long.MAX_VALUE : at.toEpochMilli();
    }

    private static Landing read(ResultSet row) throws SQLException {
        String renamedTo = row.getString(8);
        return new Landing(
                new Location(row.getString(1)),
                Instant.ofEpochMilli(row.getLong(2)),
                Kind.valueOf(row.getString(3)),
                row.getString(4),
                Checksum.parse(row.getString(5)),
                row.getInt(6),
                Instant.ofEpochMilli(row.getLong(7)),
                renamedTo == null ? null : new Location(renamedTo));
    }
}
