package org.longshore.parts;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.longshore.spi.Checksum;
import org.longshore.spi.Location;
import org.longshore.spi.PartLayout;
import org.longshore.state.Database;

/** What a target remembers of its unfinished files, so that they outlast its process. */
record PartTables(Database database) {
    private static final List<String> TABLES =
            List.of("""
            CREATE TABLE IF NOT EXISTS unfinished (
              task TEXT NOT NULL, sender TEXT NOT NULL, file TEXT NOT NULL, name TEXT NOT NULL, version TEXT NOT NULL,
              form TEXT NOT NULL, size INTEGER NOT NULL, part_size INTEGER NOT NULL, range_size INTEGER NOT NULL,
              used INTEGER NOT NULL, PRIMARY KEY (task, sender, file)) WITHOUT ROWID""", """
            CREATE TABLE IF NOT EXISTS unfinished_part (
              name TEXT NOT NULL, start INTEGER NOT NULL, checksum TEXT NOT NULL, receipt TEXT NOT NULL, head TEXT,
              PRIMARY KEY (name, start)) WITHOUT ROWID""", "CREATE TABLE IF NOT EXISTS unfinished_landed (name TEXT PRIMARY KEY) WITHOUT ROWID");

    PartTables {
        database.createTables(TABLES);
    }

    /** Each file, with the last time that anything arrived for it. */
    List<Map.Entry<Unfinished, Instant>> all() {
        return database.query(
                "SELECT task, sender, file, name, version, form, size, part_size, range_size, used FROM unfinished",
                row -> Map.entry(
                        new Unfinished(
                                new Unfinished.Slot(row.getString(1), row.getString(2), new Location(row.getString(3))),
                                row.getString(4),
                                row.getString(5),
                                row.getString(6),
                                new PartLayout(row.getLong(7), row.getLong(8), row.getLong(9))),
                        Instant.ofEpochMilli(row.getLong(10))));
    }

    ReceivedParts partsOf(Unfinished file) {
        ReceivedParts parts = new ReceivedParts();
        database.query(
                        "SELECT start, checksum, receipt, head FROM unfinished_part WHERE name = ?",
                        row -> new ReceivedPart(
                                row.getLong(1),
                                Checksum.parse(row.getString(2)),
                                row.getString(3),
                                row.getString(4) == null ? null : Checksum.parse(row.getString(4))),
                        file.name())
                .forEach(parts::add);
        return parts;
    }

    /** Records the start of a try. */
    void save(Unfinished file) {
        database.update("DELETE FROM unfinished_landed WHERE name = ?", file.name());
        database.update(
                "INSERT OR REPLACE INTO unfinished VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                file.slot().task(),
                file.slot().sender(),
                file.slot().file().path(),
                file.name(),
                file.version(),
                file.form(),
                file.layout().size(),
                file.layout().partSize(),
                file.layout().rangeSize(),
                database.now());
    }

    void add(Unfinished file, ReceivedPart part) {
        database.transaction(() -> {
            database.update(
                    "INSERT OR REPLACE INTO unfinished_part VALUES (?, ?, ?, ?, ?)",
                    file.name(),
                    part.offset(),
                    part.checksum().toString(),
                    part.receipt(),
                    part.head() == null ? null : part.head().toString());
            database.update("UPDATE unfinished SET used = ? WHERE name = ?", database.now(), file.name());
        });
    }

    void markLanded(Unfinished file) {
        database.update("INSERT OR IGNORE INTO unfinished_landed VALUES (?)", file.name());
    }

    boolean hasLanded(Unfinished file) {
        return database.number("SELECT count(*) FROM unfinished_landed WHERE name = ?", file.name()) > 0;
    }

    void remove(List<Unfinished> files) {
        database.transaction(() -> {
            files.forEach(file -> database.update("DELETE FROM unfinished WHERE name = ?", file.name()));
            database.update("DELETE FROM unfinished_part WHERE name NOT IN (SELECT name FROM unfinished)");
            database.update("DELETE FROM unfinished_landed WHERE name NOT IN (SELECT name FROM unfinished)");
        });
    }
}
