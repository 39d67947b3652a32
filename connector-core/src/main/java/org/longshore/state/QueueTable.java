package org.longshore.state;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Failure;

/** Queued requests and their results. */
public record QueueTable(Database database) {
    private static final String COLUMNS = "token, action, tasks, status, priority, queued, started, finished";

    static final String AWAITED = "awaited ";

    public enum Status {
        QUEUED,
        PROCESSING,
        PAUSED,
        FINISHED,
        ERROR,
        CANCELLED;

        public String label() {
            return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
        }
    }

    /** One request. It waits its turn on each of its tasks. */
    public record Item(
            String token,
            String action,
            Set<String> tasks,
            Status status,
            int priority,
            Instant queued,
            @Nullable Instant started,
            @Nullable Instant finished) {}

    public void add(Item item, String parameters) {
        database.update(
                "INSERT INTO queue (" + COLUMNS + ", parameters, result) VALUES (?, ?, ?, ?, ?, ?, NULL, NULL, ?, '')",
                item.token(),
                item.action(),
                String.join("\n", item.tasks()),
                item.status().name(),
                item.priority(),
                item.queued(),
                parameters);
    }

    public Optional<Item> find(String token) {
        return database.first("SELECT " + COLUMNS + " FROM queue WHERE token = ?", QueueTable::read, token);
    }

    /** Oldest first. */
    public List<Item> all() {
        return database.query("SELECT " + COLUMNS + " FROM queue ORDER BY id", QueueTable::read);
    }

    public String parameters(String token) {
        return database.first("SELECT parameters FROM queue WHERE token = ?", row -> row.getString(1), token)
                .orElse("");
    }

    public String result(String token) {
        return database.first("SELECT result FROM queue WHERE token = ?", row -> row.getString(1), token)
                .orElse("");
    }

    public void setStatus(String token, Status status) {
        database.update("UPDATE queue SET status = ? WHERE token = ?", status.name(), token);
    }

    public void setPriority(String token, int priority) {
        database.update("UPDATE queue SET priority = ? WHERE token = ?", priority, token);
    }

    public void start(String token) {
        database.update("UPDATE queue SET status = 'PROCESSING', started = ? WHERE token = ?", database.now(), token);
    }

    /** Tries a write. */
    public boolean isWritable() {
        try {
            new Facts(database).put("queue written", database.now().toString());
            return true;
        } catch (Failure full) {
            return false;
        }
    }

    /** Records the result ahead of the end, for a request that must not run again from here on. */
    public void setResult(String token, String result) {
        database.update("UPDATE queue SET result = ? WHERE token = ?", result, token);
    }

    public void finish(String token, Status status, String result) {
        database.update(
                "UPDATE queue SET status = ?, finished = ?, result = ?, parameters = '' WHERE token = ?",
                status.name(),
                database.now(),
                result,
                token);
    }

    public void keepUntilAcknowledged(String token) {
        new Facts(database).put(AWAITED + token, "");
    }

    public void acknowledge(String token) {
        new Facts(database).remove(AWAITED + token);
    }

    /** Forgets finished requests that are older than the cut-off, or beyond the newest {@code most}. */
    public void expire(Instant before, int most) {
        database.update(
                "DELETE FROM queue WHERE (finished < ? OR id IN (SELECT id FROM queue WHERE finished IS NOT NULL ORDER BY id DESC LIMIT -1 OFFSET ?))"
                        + " AND ? || token NOT IN (SELECT name FROM fact)",
                before,
                most,
                AWAITED);
    }

    private static Item read(ResultSet row) throws SQLException {
        return new Item(
                row.getString(1),
                row.getString(2),
                row.getString(3).lines().collect(Collectors.toUnmodifiableSet()),
                Status.valueOf(row.getString(4)),
                row.getInt(5),
                Instant.ofEpochMilli(row.getLong(6)),
                Database.time(row, 7),
                Database.time(row, 8));
    }
}
