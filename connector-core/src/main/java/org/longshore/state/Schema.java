package org.longshore.state;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.longshore.spi.Failure;

/**
 * The formats of the state file. A released format is never edited: add a migration below it. A feature
 * creates any further tables of its own.
 *
 * <p>Format 1 has no modes. So a copy may have any (511 is octal 777), and what it landed is restored as private (384 is
 * octal 600).
 */
final class Schema {
    private static final List<String> MIGRATIONS = List.of("""
            CREATE TABLE fact (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
            CREATE TABLE file (
              id INTEGER PRIMARY KEY, task TEXT NOT NULL, source TEXT NOT NULL, state TEXT NOT NULL,
              version TEXT NOT NULL, size INTEGER NOT NULL, modified INTEGER NOT NULL,
              reference TEXT UNIQUE, mapping TEXT NOT NULL, landed TEXT, sent TEXT NOT NULL,
              reason TEXT NOT NULL, attempts INTEGER NOT NULL, retry_at INTEGER, cause TEXT NOT NULL,
              UNIQUE (task, source));
            CREATE INDEX file_failed ON file (task, source) WHERE state = 'FAILED';
            CREATE TABLE event (
              id INTEGER PRIMARY KEY, time INTEGER NOT NULL, run INTEGER NOT NULL, task TEXT NOT NULL,
              source TEXT NOT NULL, kind TEXT NOT NULL, reference TEXT, checksum TEXT, detail TEXT NOT NULL);
            CREATE INDEX event_source ON event (source);
            CREATE INDEX event_reference ON event (reference) WHERE kind = 'LANDED';
            CREATE TABLE run (
              id INTEGER PRIMARY KEY AUTOINCREMENT, task TEXT NOT NULL, started INTEGER NOT NULL,
              finished INTEGER, result TEXT NOT NULL);
            CREATE INDEX run_task ON run (task);
            CREATE TABLE queue (
              id INTEGER PRIMARY KEY, token TEXT NOT NULL UNIQUE, action TEXT NOT NULL, tasks TEXT NOT NULL,
              parameters TEXT NOT NULL, status TEXT NOT NULL, priority INTEGER NOT NULL, queued INTEGER NOT NULL,
              started INTEGER, finished INTEGER, result TEXT NOT NULL);
            CREATE TABLE staging (task TEXT NOT NULL, folder TEXT NOT NULL, PRIMARY KEY (task, folder)) WITHOUT ROWID;
            CREATE TABLE digest (
              task TEXT NOT NULL, source TEXT NOT NULL, version TEXT NOT NULL, sha256 TEXT NOT NULL,
              checksum TEXT NOT NULL, kept_at TEXT);
            CREATE UNIQUE INDEX digest_source ON digest (task, source) WHERE kept_at IS NULL;
            CREATE INDEX digest_kept ON digest (task, kept_at) WHERE kept_at IS NOT NULL;
            CREATE INDEX digest_content ON digest (task, sha256);
            CREATE TABLE debt (
              id INTEGER PRIMARY KEY, task TEXT NOT NULL, kind TEXT NOT NULL, item TEXT NOT NULL,
              UNIQUE (task, kind, item));
            CREATE TABLE outstanding (
              task TEXT NOT NULL, source TEXT NOT NULL, kind TEXT NOT NULL, deleting INTEGER NOT NULL, reason TEXT NOT NULL,
              since INTEGER NOT NULL, run INTEGER NOT NULL, PRIMARY KEY (task, source)) WITHOUT ROWID;
            CREATE INDEX outstanding_kind ON outstanding (task, kind, source, since)
            """, """
            ALTER TABLE file ADD COLUMN inode INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE file ADD COLUMN mode INTEGER NOT NULL DEFAULT 511;
            ALTER TABLE file ADD COLUMN recheck INTEGER;
            CREATE INDEX file_inode ON file (inode) WHERE state IN ('LANDED', 'GONE');
            CREATE INDEX file_gone ON file (task, source) WHERE state = 'GONE';
            CREATE TABLE landing (
              task TEXT NOT NULL, source TEXT NOT NULL, time INTEGER NOT NULL, kind TEXT NOT NULL,
              reference TEXT NOT NULL, checksum TEXT NOT NULL, mode INTEGER NOT NULL, modified INTEGER NOT NULL,
              renamed_to TEXT, PRIMARY KEY (task, source, time)) WITHOUT ROWID;
            CREATE INDEX landing_time ON landing (time);
            CREATE INDEX landing_renamed ON landing (renamed_to) WHERE renamed_to IS NOT NULL;
            CREATE TABLE detached (
              reference TEXT PRIMARY KEY, task TEXT NOT NULL, source TEXT NOT NULL, checksum TEXT NOT NULL) WITHOUT ROWID;
            CREATE TABLE loss (
                task TEXT NOT NULL, reference TEXT NOT NULL, source TEXT NOT NULL, reason TEXT NOT NULL,
                deep INTEGER NOT NULL, since INTEGER NOT NULL, PRIMARY KEY (task, reference)) WITHOUT ROWID;
            CREATE TABLE folder (
              task TEXT NOT NULL, source TEXT NOT NULL, identity TEXT NOT NULL, mount INTEGER NOT NULL,
              PRIMARY KEY (task, source)) WITHOUT ROWID;
            CREATE TABLE trouble (task TEXT NOT NULL, kind TEXT NOT NULL, PRIMARY KEY (task, kind)) WITHOUT ROWID;
            CREATE TABLE notice (id INTEGER PRIMARY KEY AUTOINCREMENT, task TEXT NOT NULL, json TEXT NOT NULL);
            CREATE TABLE receipt (
              id INTEGER PRIMARY KEY, sender TEXT NOT NULL, run INTEGER NOT NULL, time INTEGER NOT NULL, lines TEXT NOT NULL);
            INSERT OR REPLACE INTO landing
              SELECT task, source, time, iif(kind = 'DELETED', kind, 'LANDED'), reference, checksum, 384, time, NULL FROM event
              WHERE kind IN ('LANDED', 'CONSUMED', 'DELETED') AND reference IS NOT NULL AND checksum IS NOT NULL ORDER BY id;
            INSERT OR REPLACE INTO landing
              SELECT task, source,
                coalesce((SELECT max(time) FROM event e WHERE e.source = f.source AND e.task = f.task AND kind = 'LANDED'),
                  min(modified, 1000 * unixepoch())),
                'LANDED', reference, landed, 384, modified, NULL
              FROM file f WHERE landed IS NOT NULL;
            INSERT INTO fact SELECT DISTINCT 'inherited ' || task, '' FROM event WHERE kind = 'CONSUMED';
            INSERT OR REPLACE INTO detached
              SELECT reference, task, source, checksum FROM event e
              WHERE kind = 'CONSUMED' AND reference IS NOT NULL AND checksum IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM event WHERE kind = 'LANDED' AND reference = e.reference AND id > e.id)
              ORDER BY id
            """);

    private Schema() {}

    static void migrate(Database database, Path file) {
        int format = (int) database.number("PRAGMA user_version");
        if (format > MIGRATIONS.size()) {
            throw Failure.invalid(file + " has format " + format + ", from a newer Longshore; upgrade this one");
        }
        for (int done = format; done < MIGRATIONS.size(); done++) {
            String migration = MIGRATIONS.get(done) + "; PRAGMA user_version = " + (done + 1);
            database.transaction(() -> Stream.of(migration.split(";", -1)).forEach(database::update));
        }
    }
}
