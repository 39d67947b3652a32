package org.longshore.state;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.List;
import org.longshore.spi.Environment;

/** A copy of a state file as it was at one moment. */
public final class Snapshot implements AutoCloseable {
    private static final String QUEUE_COLUMNS =
            "token, action, tasks, parameters, status, priority, queued, started, finished, result";

    private final Path file;
    private final Database copy;

    private Snapshot(Path file, Database copy) {
        this.file = file;
        this.copy = copy;
    }

    /**
     * Copies the folder's state file, in the format that it has. The process that holds the folder is not held up.
     *
     * @param savePayloads runs after the copy is made. A request that ends meanwhile may lose its payload, so the copy is
     *     told of its end
     * @return the state's id
     */
    public static String take(Path folder, Path to, Runnable savePayloads) {
        State.reading(folder, live -> {
            live.update("VACUUM INTO ?", to.toString());
            savePayloads.run();
            try (Database copy = Database.asItIs(to, false)) {
                for (String token :
                        copy.query("SELECT token FROM queue WHERE finished IS NULL", row -> row.getString(1))) {
                    new QueueTable(live)
                            .find(token)
                            .filter(item -> item.finished() != null)
                            .ifPresent(item -> new QueueTable(copy)
                                    .finish(token, item.status(), new QueueTable(live).result(token)));
                }
            }
        });
        Database.requireIntact(to);
        try (Database copy = Database.asItIs(to, false)) {
            return new Facts(copy).get("id").orElse("");
        }
    }

    /** Checks the file, and brings it to today's format. Fails if it is damaged, or from a newer Longshore. */
    public static Snapshot open(Path file) {
        Database.requireIntact(file);
        return new Snapshot(file, new Database(file, false, Environment.SYSTEM));
    }

    public Database database() {
        return copy;
    }

    /**
     * Takes the place of the state's content, in one transaction.
     *
     * <p>The present queue is laid over the copy's, so no accepted request is lost and no finished one runs again. The
     * staging folders, the notices and the rows of {@code keptTables} are added in the same way.
     */
    public void replace(State state, List<String> keptTables) {
        copy.update("ATTACH ? AS present", state.file().toString());
        try {
            copy.update("INSERT OR REPLACE INTO main.queue (" + QUEUE_COLUMNS + ") SELECT " + QUEUE_COLUMNS
                    + " FROM present.queue ORDER BY id");
            copy.update(
                    "INSERT OR IGNORE INTO main.fact SELECT * FROM present.fact WHERE name LIKE ?",
                    QueueTable.AWAITED + "%");
            for (String table : Iterables.concat(List.of("staging", "trouble", "notice"), keptTables)) {
                copy.update("INSERT OR REPLACE INTO main." + table + " SELECT * FROM present." + table);
            }
        } finally {
            copy.update("DETACH present");
        }
        state.database().replaceWith(file);
    }

    @Override
    public void close() {
        copy.close();
    }
}
