package org.longshore.runtime;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.longshore.feature.Features;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Outstanding;
import org.longshore.ledger.Row;
import org.longshore.plan.SyncOptions;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Finding;
import org.longshore.wire.Report;

/**
 * Tries again what is listed as failed, and nothing else. It is used in the task's turn.
 *
 * @param run makes one run with these options
 */
record Retrier(Task task, Ledger ledger, Report report, Consumer<SyncOptions> run) {
    private static final int MOST_IN_A_RUN = 10_000;
    private static final String DELETE = "delete";

    /**
     * @param scope {@link Location#TOP} for the whole task
     * @param reviewed a failure that began after this time is left alone
     */
    void retry(Location scope, Instant reviewed) {
        report.add(task.key(), Count.SEEN, 0);
        Set<Location> lostRoots = lostRoots(scope);
        try (Backlog failed = new Backlog(ledger.database())) {
            collect(scope, reviewed, failed);
            List<Location> files = new ArrayList<>();
            List<Location> deletes = new ArrayList<>();
            AtomicBoolean any = new AtomicBoolean(!lostRoots.isEmpty());
            failed.drain((source, note) -> {
                any.set(true);
                if (source.equals(Outstanding.WHOLE_TASK)) {
                    run.accept(SyncOptions.WITHOUT_DELETES);
                } else if (task.namespace()
                        .rootOf(source)
                        .filter(root -> !lostRoots.contains(root))
                        .isPresent()) {
                    files.add(source);
                    if (note.equals(DELETE)) {
                        deletes.add(source);
                    } else {
                        prepare(source);
                    }
                }
                if (files.size() == MOST_IN_A_RUN) {
                    send(files, deletes);
                }
            });
            send(files, deletes);
            if (!any.get()) {
                report.note(task.key(), "nothing there has failed");
            }
        }
    }

    private void collect(Location scope, Instant reviewed, Backlog failed) {
        Outstanding outstanding = new Outstanding(ledger.database(), task.key());
        // A folder that is listed itself stands for its own failure, and not for the deletes below it.
        boolean listedItself =
                !scope.equals(Location.TOP) && outstanding.find(scope).isPresent();
        // A failure of the whole task takes a whole run, which gives every failed file its attempt as well.
        boolean whole = scope.equals(Location.TOP)
                && outstanding
                        .find(scope)
                        .filter(item -> !item.since().isAfter(reviewed))
                        .isPresent();
        outstanding.forEach(Outstanding.Kind.FAILED, item -> {
            boolean itself = item.source().equals(scope);
            if (scope.holds(item.source())
                    && !item.since().isAfter(reviewed)
                    && (item.deleting() ? itself || !listedItself : itself || !whole)) {
                failed.add(item.source(), item.deleting() ? DELETE : "");
            }
        });
        ledger.rows().forEachFailed(task.key(), row -> {
            if (whole) {
                prepare(row.source());
            } else if (scope.holds(row.source())
                    && outstanding.find(row.source()).isEmpty()) {
                failed.add(row.source(), "");
            }
        });
    }

    /** Gives a file a fresh set of attempts. One that has left no longer fails, and a sync deals with any copy of it. */
    private void prepare(Location source) {
        ledger.find(source)
                .filter(row -> row.status() == Row.Status.FAILED && isGone(source))
                .ifPresent(row -> {
                    if (row.claim() == null) {
                        ledger.vanished(row);
                    } else {
                        ledger.reopen(row, row.seen().outdated(), row.claim());
                    }
                });
        ledger.retry(source);
    }

    private void send(List<Location> files, List<Location> deletes) {
        if (!files.isEmpty()) {
            run.accept(SyncOptions.retry(List.copyOf(files), List.copyOf(deletes)));
        }
        files.clear();
        deletes.clear();
    }

    /** Every file of a root that is not mounted seems gone, so nothing in it is tried. */
    private Set<Location> lostRoots(Location scope) {
        Set<Location> lost = new HashSet<>();
        for (Location root : task.namespace().roots()) {
            if ((scope.holds(root) || root.holds(scope))
                    && !Features.ALL.makesSources(task.settings())
                    && isGone(root)) {
                lost.add(root);
                report.count(task.key(), Count.ERRORS);
                report.count(task.key(), Count.UNAVAILABLE);
                report.add(new Finding.Failed(
                        task.reference(root), "it does not exist; mount or create this source folder"));
            }
        }
        return lost;
    }

    private boolean isGone(Location source) {
        try {
            return task.source().stat(source).isEmpty();
        } catch (Failure reportedByTheRun) {
            return false;
        }
    }
}
