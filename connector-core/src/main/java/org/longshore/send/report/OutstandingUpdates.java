package org.longshore.send.report;

import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.longshore.ledger.Outstanding;
import org.longshore.plan.SyncOptions;
import org.longshore.spi.Location;

/** Keeps the list of what is {@link Outstanding} up to date through one run. Any thread may call it. */
final class OutstandingUpdates {
    private static final int MOST_UNCOMMITTED = 500;

    private final Outstanding table;
    private final long run;
    private final Queue<Runnable> uncommitted = new ConcurrentLinkedQueue<>();
    private final AtomicLong changes = new AtomicLong();
    /** While the list is empty, a file that lands costs it nothing. */
    private volatile boolean mayHaveItems;

    OutstandingUpdates(Outstanding table, long run) {
        this.table = table;
        this.run = run;
        mayHaveItems = !table.isEmpty();
    }

    void add(Location source, Outstanding.Kind kind, boolean deleting, String reason) {
        mayHaveItems = true;
        Outstanding.Item item = new Outstanding.Item(
                source, kind, deleting, reason, table.database().now());
        eventually(() -> table.put(item, run));
    }

    void remove(Location source) {
        if (mayHaveItems) {
            eventually(() -> table.remove(source));
        }
    }

    private void eventually(Runnable change) {
        uncommitted.add(change);
        if (changes.incrementAndGet() % MOST_UNCOMMITTED == 0) {
            flush();
        }
    }

    void flush() {
        if (!uncommitted.isEmpty()) {
            table.database()
                    .transaction(() -> Stream.generate(uncommitted::poll)
                            .takeWhile(Objects::nonNull)
                            .forEach(Runnable::run));
        }
    }

    void removeTheRest(SyncOptions options) {
        if (mayHaveItems) {
            table.database().transaction(() -> {
                flush();
                (options.isWhole() ? List.of(Location.TOP) : options.only())
                        .forEach(location -> table.removeEarlier(location, run, options.deletes()));
            });
        }
    }
}
