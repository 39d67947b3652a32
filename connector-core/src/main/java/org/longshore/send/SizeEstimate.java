package org.longshore.send;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import org.longshore.scan.Filter;
import org.longshore.scan.Scanner;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Report;

/**
 * Counts a run's files, for its progress. The ledger knows nothing of new files, and the run's own scan waits for the
 * sending, so this is a second walk. A run that is short, that sends nothing or that nobody watches is spared it.
 */
final class SizeEstimate implements Scanner.Visitor, AutoCloseable {
    private static final Duration SHORT_RUN = Duration.ofSeconds(3);

    private final Task task;
    private final Scanner scanner;
    private final Filter filter;
    private final Report report;
    private final Instant worthwhileFrom;
    private final Control control = new Control();
    private final boolean sendsAll;
    private long files;
    private long bytes;

    SizeEstimate(Task task, Scanner scanner, Filter filter, Report report, boolean sendsAll) {
        this.sendsAll = sendsAll;
        this.task = task;
        this.scanner = scanner;
        this.filter = filter;
        this.report = report;
        worthwhileFrom = task.now().plus(SHORT_RUN);
        files = report.total(Count.SEEN);
        bytes = report.total(Count.BYTES);
    }

    void start() {
        ExecutorService pool = task.environment().newPool("count", 1);
        pool.execute(this::count);
        pool.shutdown();
    }

    private void count() {
        try {
            task.environment().sleep(Duration.between(task.now(), worthwhileFrom), control);
            while (!sendsAll && !report.hasSent()) {
                task.environment().sleep(SHORT_RUN, control);
            }
            task.namespace().roots().forEach(root -> scanner.walk(root, this));
            control.checkpoint();
            report.expectInAll(files, sendsAll ? bytes : 0);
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

    /** The run's own scan reports it. */
    @Override
    public void unreadable(Location location, Failure failure) {}

    @Override
    public void close() {
        control.stop();
    }
}
