package org.longshore.ledger;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.longshore.state.Database;
import org.longshore.state.Facts;

/** The runs of each task. */
public record Runs(Database database) {
    private static final String COLUMNS = "id, task, started, finished, result";
    private static final String SUCCESS = "success ";
    private static final String UNFINISHED = "unfinished ";

    /** A run that is under way, or that was killed, has no end and no result. */
    public record Item(
            long id, String task, Instant started, @Nullable Instant finished, String result) {}

    public long start(String task) {
        return database.number(
                "INSERT INTO run (task, started, result) VALUES (?, ?, '') RETURNING id", task, database.now());
    }

    /** Starts a run, which counts as unfinished until {@link #reachedItsEnd}. An earlier unfinished one stays on record. */
    public UnfinishedRun begin(String task, boolean whole) {
        AtomicLong id = new AtomicLong();
        Instant now = database.now();
        Supplier<UnfinishedRun> run = () -> new UnfinishedRun(id.get(), now, whole, UnfinishedRun.Ending.NONE);
        database.transaction(() -> {
            id.set(start(task));
            if (unfinished(task).filter(earlier -> earlier.whole() || !whole).isEmpty()) {
                new Facts(database).put(UNFINISHED + task, run.get().toText());
            }
        });
        return run.get();
    }

    public void reachedItsEnd(String task, UnfinishedRun run, boolean sawEveryRoot) {
        if (unfinished(task)
                .filter(earlier -> earlier.isMadeUpForBy(run, sawEveryRoot))
                .isPresent()) {
            new Facts(database).remove(UNFINISHED + task);
        }
    }

    public void endedEarly(String task, UnfinishedRun run) {
        if (run.whole()
                || unfinished(task).filter(earlier -> earlier.id() != run.id()).isEmpty()) {
            new Facts(database).put(UNFINISHED + task, run.toText());
        }
    }

    public Optional<UnfinishedRun> unfinished(String task) {
        return new Facts(database).get(UNFINISHED + task).map(UnfinishedRun::parse);
    }

    public void finish(long run, String result) {
        database.update("UPDATE run SET finished = ?, result = ? WHERE id = ?", database.now(), result, run);
    }

    /** Newest first. */
    public List<Item> latest(String task, int most) {
        return database.query(
                "SELECT " + COLUMNS + " FROM run WHERE task = ? ORDER BY id DESC LIMIT ?",
                row -> new Item(
                        row.getLong(1),
                        row.getString(2),
                        Instant.ofEpochMilli(row.getLong(3)),
                        Database.time(row, 4),
                        row.getString(5)),
                task,
                most);
    }

    /** Notes that a run has reached its end with no error. */
    public void succeeded(String task) {
        new Facts(database).put(SUCCESS + task, database.now().toString());
    }

    public Optional<Instant> lastSuccess(String task) {
        return new Facts(database).get(SUCCESS + task).map(Instant::parse);
    }

    public void expire(Instant before) {
        database.update(
                "DELETE FROM run WHERE finished < ?1 OR (finished IS NULL AND started < ?1 AND id < (SELECT max(id) FROM run r WHERE r.task = run.task))",
                before);
    }
}
