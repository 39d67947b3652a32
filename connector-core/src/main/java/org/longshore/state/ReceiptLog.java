package org.longshore.state;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;

/**
 * The receipts that a target has given, as lines of text, for a sender whose ledger has been put back to an earlier
 * day. They wait in memory for {@link #flush}, so that landing pays no commit for them, and a crash can lose the last few.
 */
public final class ReceiptLog {
    private static final int MOST_WAITING = 1000;

    private record Batch(String sender, long run, Instant time, String lines) {}

    private final Database database;
    private final BlockingQueue<Batch> waiting = new ArrayBlockingQueue<>(MOST_WAITING);

    public ReceiptLog(Database database) {
        this.database = database;
    }

    public void add(String sender, long run, List<String> lines) {
        // It is full only while the state cannot be written, and then these are dropped.
        var unused = waiting.offer(new Batch(sender, run, database.now(), String.join("\n", lines)));
    }

    public synchronized void flush() {
        List<Batch> batches = List.copyOf(waiting);
        if (!batches.isEmpty()) {
            database.transaction(() -> batches.forEach(batch -> database.update(
                    "INSERT INTO receipt (sender, run, time, lines) VALUES (?, ?, ?, ?)",
                    batch.sender(),
                    batch.run(),
                    batch.time(),
                    batch.lines())));
            batches.forEach(batch -> waiting.remove());
        }
    }

    /** Visits the lines of the sender's runs from this one on, oldest first. */
    public void forEach(String sender, long fromRun, Consumer<String> action) {
        flush();
        Pages.forEach(
                0L,
                after -> database.query(
                        "SELECT id, lines FROM receipt WHERE id > ? AND sender = ? AND run >= ? ORDER BY id LIMIT 10",
                        row -> Map.entry(row.getLong(1), row.getString(2)),
                        after,
                        sender,
                        fromRun),
                Map.Entry::getKey,
                batch -> batch.getValue().lines().forEach(action));
    }

    public void expire(Instant before) {
        database.update("DELETE FROM receipt WHERE time < ?", before);
    }
}
