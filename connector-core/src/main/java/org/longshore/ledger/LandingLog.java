package org.longshore.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.state.Pages;

/** The {@link Landings} of all tasks, in order of time. */
public record LandingLog(Database database) {
    private static final String COLUMNS = "time, task, source, kind, reference, checksum, renamed_to";

    /** A row's place in the order. */
    public record Position(Instant time, String task, String source) {
        /** It comes before every row of that time, and after every earlier row. */
        public static Position startOf(Instant time) {
            return new Position(time, "", "");
        }
    }

    /** One landing, delete or rename. */
    public record Item(
            Instant time,
            String task,
            Location source,
            Landings.Kind kind,
            String reference,
            Checksum checksum,
            @Nullable Location renamedTo) {

        public Position position() {
            return new Position(time, task, source.path());
        }
    }

    /** One page of the rows after a position, up to and including a time, oldest first. */
    public List<Item> after(Position position, Instant until) {
        return database.query(
                "SELECT " + COLUMNS + " FROM landing WHERE (time, task, source) > (?, ?, ?) AND time <= ?"
                        + " ORDER BY time, task, source LIMIT ?",
                LandingLog::read,
                position.time(),
                position.task(),
                position.source(),
                until,
                Pages.SIZE);
    }

    /** One page of the rows before a position, newest first. */
    public List<Item> before(Position position) {
        return database.query(
                "SELECT " + COLUMNS + " FROM landing WHERE (time, task, source) < (?, ?, ?)"
                        + " ORDER BY time DESC, task DESC, source DESC LIMIT ?",
                LandingLog::read,
                position.time(),
                position.task(),
                position.source(),
                Pages.SIZE);
    }

    /** Whether the very same file had landed before, as it has when it is repaired or remapped. */
    public boolean isRepeat(Item item) {
        return database.number(
                        "SELECT EXISTS (SELECT 1 FROM landing later JOIN landing earlier"
                                + " USING (task, source, checksum, modified)"
                                + " WHERE task = ?1 AND source = ?2 AND later.time = ?3 AND earlier.time < ?3)",
                        item.task(),
                        item.source().path(),
                        item.time())
                > 0;
    }

    /** Whether the source's previous landing was of the very same file, at another reference. */
    public boolean isMove(Item item) {
        return database.number(
                                "SELECT kind = 'LANDED' AND checksum = ? AND reference <> ? FROM landing"
                                        + " WHERE task = ? AND source = ? AND time < ? ORDER BY time DESC LIMIT 1",
                                item.checksum().toString(),
                                item.reference(),
                                item.task(),
                                item.source().path(),
                                item.time())
                        > 0
                && isRepeat(item);
    }

    /** The end of the file's former name, if it landed because it was renamed at the source. */
    public Optional<Item> renameBehind(Item item) {
        return database.first(
                "SELECT " + COLUMNS + " FROM landing WHERE renamed_to = ? AND +task = ? AND checksum = ? AND +time >= ?"
                        + " LIMIT 1",
                LandingLog::read,
                item.source().path(),
                item.task(),
                item.checksum().toString(),
                item.time());
    }

    private static Item read(ResultSet row) throws SQLException {
        String renamedTo = row.getString(7);
        return new Item(
                Instant.ofEpochMilli(row.getLong(1)),
                row.getString(2),
                new Location(row.getString(3)),
                Landings.Kind.valueOf(row.getString(4)),
                row.getString(5),
                Checksum.parse(row.getString(6)),
                renamedTo == null ? null : new Location(renamedTo));
    }
}
