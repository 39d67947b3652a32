package org.longshore.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Database;
import org.longshore.state.Pages;

/**
 * Reads the table that has one row for each source file. A reference at the target belongs to one row at most. Only the
 * {@link Ledger} changes the table.
 */
public record Rows(Database database) {
    private static final String COLUMNS =
            "task, source, state, version, size, modified, reference, mapping, landed, sent, reason, attempts, retry_at, cause, inode, mode, recheck";
    // '0' follows '/', so the range holds every path below ?2.
    static final String AT_OR_BELOW =
            "task = ?1 AND source >= ?2 AND source < ?2 || '0' AND (source = ?2 OR source >= ?2 || '/')";

    // The same for references, below ?2 alone. The + keeps SQLite from going by the task's index.
    private static final String CLAIMED_BELOW = "reference > ?2 || '/' AND reference < ?2 || '0' AND +task = ?1";

    /** With no limit, a file with very many hard links would cost the square of their number. */
    private static final int MOST_LINKS = 16;

    public static final int GLANCED_AT_ONCE = 100;
    /** The driver's cost goes by the columns, so one number holds the position, three flags and the mode. */
    private static final String GLANCE = IntStream.range(0, GLANCED_AT_ONCE)
            .mapToObj(i -> "(" + i + ", ?, ?)")
            .collect(Collectors.joining(
                    ", ",
                    "SELECT id, inode, (v.column1 << 12) | ((state = 'LANDED' AND version = v.column3 AND mapping = ?) << 11)"
                            + " | ((state = 'GONE') << 10) | ((recheck IS NOT NULL) << 9) | iif(reference IS NULL, 0, mode & 511) FROM (VALUES ",
                    ") v CROSS JOIN file ON task = ? AND source = v.column2"));

    /** The little that a scan needs to pass over an unchanged file. */
    public record Glance(long id, boolean landedAsItIs, boolean gone, boolean recheck, long inode, int mode) {}

    /** One for each file, or null if it has no row. One query for many costs half as much as one for each. */
    public List<@Nullable Glance> glance(String task, List<Entry> files, String mapping) {
        @Nullable Object[] arguments = new Object[2 * GLANCED_AT_ONCE + 2];
        arguments[0] = mapping;
        for (int i = 0; i < files.size(); i++) {
            arguments[1 + 2 * i] = files.get(i).location().path();
            arguments[2 + 2 * i] = files.get(i).version();
        }
        arguments[arguments.length - 1] = task;
        List<@Nullable Glance> glances = Arrays.asList(new Glance[files.size()]);
        database.query(
                GLANCE,
                row -> {
                    int bits = row.getInt(3);
                    glances.set(
                            bits >> 12,
                            new Glance(
                                    row.getLong(1),
                                    isSet(bits, 11),
                                    isSet(bits, 10),
                                    isSet(bits, 9),
                                    row.getLong(2),
                                    bits & 0777));
                    return true;
                },
                arguments);
        return glances;
    }

    private static boolean isSet(int bits, int position) {
        return (bits >> position & 1) != 0;
    }

    public Optional<Row> find(String task, Location source) {
        return database.first(
                "SELECT " + COLUMNS + " FROM file WHERE task = ? AND source = ?", Rows::read, task, source.path());
    }

    public Optional<Row> owner(String reference) {
        return database.first("SELECT " + COLUMNS + " FROM file WHERE reference = ?", Rows::read, reference);
    }

    /** The claimed references that differ from this one at most in letter case. It walks the index a letter at a time. */
    public List<String> spellingsOf(String reference) {
        return database.query(
                """
                WITH RECURSIVE spelling(letters) AS (VALUES (?1), (?2)), start(text) AS (
                    SELECT '' UNION
                    SELECT text || substr(letters, length(text) + 1, 1) AS longer FROM start CROSS JOIN spelling
                    WHERE length(text) < length(?1)
                        AND EXISTS (SELECT 1 FROM file WHERE reference >= longer AND reference < longer || char(1114111)))
                SELECT reference FROM start CROSS JOIN file ON reference = text WHERE length(text) = length(?1)""",
                row -> row.getString(1),
                eachLetter(reference, Character::toUpperCase),
                eachLetter(reference, Character::toLowerCase));
    }

    // Unlike String's own methods, this keeps the length.
    private static String eachLetter(String text, IntUnaryOperator change) {
        int[] letters = text.codePoints().map(change).toArray();
        return new String(letters, 0, letters.length);
    }

    /** The owner, unless that is this source. Mostly there is none, and the driver's cost goes by the columns asked for. */
    public Optional<Row> otherOwner(String reference, String task, Location source) {
        return database.first(
                        "SELECT id FROM file WHERE reference = ? AND NOT (task = ? AND source = ?)",
                        row -> row.getLong(1),
                        reference,
                        task,
                        source.path())
                .flatMap(id -> owner(reference));
    }

    public List<Row> failed(String task, String afterPath, int most) {
        return database.query(
                "SELECT " + COLUMNS
                        + " FROM file INDEXED BY file_failed WHERE state = 'FAILED' AND task = ? AND source > ? ORDER BY source LIMIT ?",
                Rows::read,
                task,
                afterPath,
                most);
    }

    /** How many failed files get no further attempt until they change, or retry is run. */
    public long parkedCount(String task) {
        return database.number(
                "SELECT count(*) FROM file INDEXED BY file_failed WHERE state = 'FAILED' AND task = ? AND retry_at IS NULL",
                task);
    }

    public void forEachFailed(String task, Consumer<Row> action) {
        Pages.forEach(
                "",
                after -> failed(task, after, Pages.SIZE),
                row -> row.source().path(),
                action);
    }

    void save(Row row) {
        Row.Claim claim = row.claim();
        database.update(
                "INSERT INTO file (" + COLUMNS
                        + ") VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17)"
                        + " ON CONFLICT (task, source) DO UPDATE SET state = ?3, version = ?4, size = ?5, modified = ?6,"
                        + " reference = ?7, mapping = ?8, landed = ?9, sent = ?10, reason = ?11, attempts = ?12, retry_at = ?13, cause = ?14,"
                        + " inode = ?15, mode = ?16, recheck = ?17",
                row.task(),
                row.source().path(),
                row.status().name(),
                row.seen().version(),
                row.seen().size(),
                row.seen().modified(),
                claim == null ? null : claim.reference(),
                claim == null ? "" : claim.mapping(),
                claim == null ? null : Objects.toString(claim.landed(), null),
                claim == null ? "" : Checksum.join(claim.sent()),
                row.trouble().reason(),
                row.trouble().attempts(),
                row.trouble().retryAt(),
                row.trouble().cause().name(),
                row.seen().inode(),
                claim == null ? 0 : claim.mode(),
                row.seen().recheck());
    }

    void delete(Row row) {
        database.update(
                "DELETE FROM file WHERE task = ? AND source = ?",
                row.task(),
                row.source().path());
    }

    int deleteAll(String task) {
        Stream.of("detached", "folder")
                .forEach(table -> database.update("DELETE FROM " + table + " WHERE task = ?", task));
        return database.update("DELETE FROM file WHERE task = ?", task);
    }

    public Optional<Long> idOf(String task, Location source) {
        return database.first(
                "SELECT id FROM file WHERE task = ? AND source = ?", row -> row.getLong(1), task, source.path());
    }

    public Optional<String> anyReference(String task) {
        return database.first(
                "SELECT reference FROM file WHERE task = ? AND +reference IS NOT NULL LIMIT 1",
                row -> row.getString(1),
                task);
    }

    /** Whether the task has a claim below this folder of the target. */
    public boolean hasClaimsBelow(String task, String folder) {
        return database.number(
                        "SELECT EXISTS (SELECT 1 FROM file WHERE " + CLAIMED_BELOW + ")",
                        task,
                        folder.replaceFirst("/$", ""))
                > 0;
    }

    /** The task's rows whose copies cannot be there beside a file at this reference: those below it, and one above. */
    public List<Row> inTheWayOf(String task, String reference) {
        List<Row> rows = new ArrayList<>(
                database.query("SELECT " + COLUMNS + " FROM file WHERE " + CLAIMED_BELOW, Rows::read, task, reference));
        for (int slash = reference.lastIndexOf('/'); slash > 0; slash = reference.lastIndexOf('/', slash - 1)) {
            owner(reference.substring(0, slash))
                    .filter(row -> row.task().equals(task))
                    .ifPresent(rows::add);
        }
        return rows;
    }

    public long goneCount(String task) {
        return database.number(
                "SELECT count(*) FROM file INDEXED BY file_gone WHERE state = 'GONE' AND task = ?", task);
    }

    /** Visits the rows at or below the location whose sources have left an archive. */
    public void forEachGone(String task, Location location, Consumer<Row> action) {
        Pages.forEach(
                "",
                after -> database.query(
                        "SELECT " + COLUMNS + " FROM file INDEXED BY file_gone WHERE state = 'GONE' AND " + AT_OR_BELOW
                                + " AND source > ?3 ORDER BY source LIMIT ?4",
                        Rows::read,
                        task,
                        stem(location),
                        after,
                        Pages.SIZE),
                row -> row.source().path(),
                action);
    }

    /** Some of the landed rows that are this file by inode, size and mtime, and whose ids pass the test. */
    public List<Row> withInodeOf(String task, Entry file, LongPredicate wanted) {
        return database
                .query(
                        "SELECT " + COLUMNS
                                + ", id FROM file INDEXED BY file_inode WHERE inode = ? AND state IN ('LANDED', 'GONE')"
                                + " AND task = ? AND size = ? AND modified = ? AND sent = landed LIMIT ?",
                        row -> Map.entry(row.getLong(18), read(row)),
                        file.inodeNumber(),
                        task,
                        file.size(),
                        file.modified(),
                        MOST_LINKS)
                .stream()
                .filter(found -> wanted.test(found.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Two sources that are one file by inode and mtime, and have landed with the same content. */
    public record Twins(Location earlier, Location later) {}

    /**
     * Visits the twins of the files that have landed since this event. Of several such names of one file only the last
     * counts, so each row is visited once, however many hard links there are.
     */
    public void forEachTwin(String task, long afterEvent, Consumer<Twins> action) {
        try (Backlog twins = new Backlog(database)) {
            twins.addAll("""
                WITH later AS MATERIALIZED (
                    SELECT b.id, b.source, b.inode, b.modified, b.landed, max(e.id) FROM event e NOT INDEXED
                    CROSS JOIN file b ON b.task = e.task AND b.source = e.source AND b.state = 'LANDED' AND b.inode <> 0
                    WHERE e.id > ?2 AND e.kind = 'LANDED' AND e.task = ?3 GROUP BY b.inode, b.modified, b.landed)
                SELECT ?1, a.source, later.source FROM later
                CROSS JOIN file a INDEXED BY file_inode ON a.inode = later.inode AND a.task = ?3 AND a.id <> later.id
                    AND a.modified = later.modified AND a.sent = later.landed AND a.state IN ('LANDED', 'GONE')""", afterEvent, task);
            twins.drain((earlier, later) -> action.accept(new Twins(earlier, new Location(later))));
        }
    }

    void unlinkArchivedSince(String task, long event) {
        database.update("""
                WITH gone AS MATERIALIZED (
                    SELECT a.id, a.inode, a.modified FROM event e NOT INDEXED
                    CROSS JOIN file a ON a.task = e.task AND a.source = e.source AND a.state = 'GONE' AND a.inode <> 0
                    WHERE e.id > ?2 AND e.kind = 'ARCHIVED' AND e.task = ?1)
                UPDATE file SET inode = 0 WHERE id IN (SELECT id FROM gone WHERE (inode, modified) IN (
                    SELECT inode, modified FROM file INDEXED BY file_inode
                    WHERE inode IN (SELECT inode FROM gone) AND state IN ('LANDED', 'GONE') AND state <> 'GONE' AND task = ?1))""", task, event);
    }

    public long size(String task) {
        return database.number("SELECT count(*) FROM file WHERE task = ?", task);
    }

    /** Rows added later have higher ids. */
    public long lastId() {
        return database.number("SELECT max(id) FROM file");
    }

    public void forEach(String task, Consumer<Row> action) {
        forEach(task, true, id -> true, action);
    }

    /** Visits the rows whose ids pass the test, a page at a time, so the action may change the ledger. */
    public void forEach(String task, boolean goneToo, LongPredicate wanted, Consumer<Row> action) {
        record Key(long id, String source) {}
        Pages.forEach(
                "",
                after -> database.query(
                        "SELECT id, source FROM file WHERE task = ? AND source > ?"
                                + (goneToo ? "" : " AND state <> 'GONE'") + " ORDER BY source LIMIT ?",
                        row -> new Key(row.getLong(1), row.getString(2)),
                        task,
                        after,
                        Pages.SIZE),
                Key::source,
                key -> {
                    if (wanted.test(key.id())) {
                        find(task, new Location(key.source())).ifPresent(action);
                    }
                });
    }

    /** How many of the rows up to {@code lastId} have a claim and lie below the folder. */
    public long claimsBelow(String task, Location folder, long lastId) {
        return database.number(
                "SELECT count(*) FROM file WHERE " + AT_OR_BELOW + " AND id <= ?3 AND reference IS NOT NULL",
                task,
                stem(folder),
                lastId);
    }

    /** How many files below the folder have been renamed since this time, to names whose rows are later than {@code lastId}. */
    public long renamedBelow(String task, Location folder, long lastId, Instant since) {
        return database.number("""
                SELECT count(*) FROM landing l CROSS JOIN file f ON f.task = l.task AND f.source = l.renamed_to
                WHERE l.task = ?1 AND l.source > ?2 || '/' AND l.source < ?2 || '0' AND +l.time >= ?4 AND f.id > ?3""", task, stem(folder), lastId, since);
    }

    int resetAttempts(String task, Location location) {
        return database.update(
                "UPDATE file SET attempts = 0, retry_at = 0 WHERE state = 'FAILED' AND " + AT_OR_BELOW,
                task,
                stem(location));
    }

    static String stem(Location location) {
        return location.equals(Location.TOP) ? "" : location.path();
    }

    private static Row read(ResultSet row) throws SQLException {
        String reference = row.getString(7);
        String landed = row.getString(9);
        return new Row(
                row.getString(1),
                new Location(row.getString(2)),
                Row.Status.valueOf(row.getString(3)),
                new Row.Seen(
                        row.getString(4),
                        row.getLong(5),
                        Instant.ofEpochMilli(row.getLong(6)),
                        row.getLong(15),
                        Database.time(row, 17)),
                reference == null
                        ? null
                        : new Row.Claim(
                                reference,
                                row.getString(8),
                                landed == null ? null : Checksum.parse(landed),
                                Checksum.parseAll(row.getString(10)),
                                row.getInt(16)),
                new Row.Trouble(
                        Row.Cause.valueOf(row.getString(14)),
                        row.getString(11),
                        row.getInt(12),
                        Database.time(row, 13)));
    }
}
