package org.longshore.send;

import java.time.Duration;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Threads;
import org.longshore.wire.Count;

/**
 * Finds the size of a first run, for its progress. The ledger has no estimate yet, and the run's own scan waits for
 * the sending, so this is a second walk. A short run is spared it.
 */
final class Headcount implements Scanner.Visitor, AutoCloseable {
    private static final Duration SHORT_RUN = Duration.ofSeconds(3);

    private final Run run;
    private final Filter filter;
    private final Control control = new Control();
    private long files;
    private long bytes;

    Headcount(Run run, Filter filter) {
        this.run = run;
        this.filter = filter;
        files = run.report().total(Count.SEEN);
        bytes = run.report().total(Count.BYTES);
    }

    void start(Scanner scanner) {
        Threads.named("count").newThread(() -> count(scanner)).start();
    }

    private void count(Scanner scanner) {
        try {
            control.sleep(SHORT_RUN);
            run.task().namespace().roots().forEach(root -> scanner.walk(root, this));
            run.report().expectInAll(files, bytes);
        } catch (Control.Stopped runHasEnded) {
            // Nobody needs the estimate now.
        }
    }

    @Override
    public void found(Entry entry) {
        control.checkpoint();
        files++;
        bytes += entry.isFile() && filter.excludesFile(entry).isEmpty() ? entry.size() : 0;
    }

    // The run's own scan reports it.
    @Override
    public void unreadable(Location location, Failure failure) {}

    @Override
    public void close() {
        control.stop();
    }
}
