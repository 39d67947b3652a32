package org.longshore.send.departure;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.plan.Departure;
import org.longshore.plan.Policy;
import org.longshore.scan.Coverage;
import org.longshore.scan.Filter;
import org.longshore.send.report.RunReporter;
import org.longshore.send.transfer.Target;
import org.longshore.spi.Control;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Outbox;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;

/** Carries out the {@link Departure} of each file that has left the source. */
public final class Departures {
    private final Task task;
    private final Policy policy;
    private final Filter filter;
    private final CopyRemover remover;
    private final Control control;
    private final Ledger ledger;
    private final RunReporter reporter;
    private final Target target;
    private boolean lateRequestsRefused;

    public Departures(Task task, Policy policy, Filter filter, CopyRemover remover, Control control) {
        this.task = task;
        this.policy = policy;
        this.filter = filter;
        this.remover = remover;
        this.control = control;
        ledger = remover.ledger();
        reporter = remover.reporter();
        target = remover.target();
    }

    /** {@code isMissing} tests the id of a row: whether it is older than this run, and the scan has not seen its file. */
    public void findAll(LongPredicate isMissing, Coverage coverage, PendingDeletes deletes) {
        ledger.rows().forEach(task.key(), policy.mirror(), isMissing, row -> {
            control.checkpoint();
            task.namespace()
                    .rootOf(row.source())
                    .filter(root -> coverage.covers(row.source()))
                    .ifPresent(root -> depart(row, root, coverage.isLost(root), deletes));
        });
    }

    /** Tries deletes again that the guard has let through once, and that then failed. */
    public void retryDeletes(List<Location> sources) {
        CopyRemover.Removal removal = remover.start(Origin.Keep.TRASH);
        for (Location source : sources) {
            control.checkpoint();
            ledger.find(source)
                    .filter(row -> Departure.decide(
                                    row, filter.excludes(row.lastSeen()).isPresent(), false, policy)
                            == Departure.DELETE)
                    .filter(row -> remover.isGone(task.source(), source))
                    .ifPresent(removal::addDeleted);
        }
        removal.finish();
    }

    private void depart(Row row, Location root, boolean isRootLost, PendingDeletes deletes) {
        boolean isFilteredOut = filter.excludes(row.lastSeen()).isPresent();
        Departure departure = Departure.decide(row, isFilteredOut, isRootLost, policy);
        if (departure == Departure.NONE && policy.mirror() && row.claim() != null) {
            deletes.addUncertain(root, row.source());
        }
        if (departure == Departure.NONE || departure == Departure.FORGET || isRootLost) {
            carryOut(departure, row, root, deletes);
        } else if (remover.isGone(task.source(), row.source())) {
            // A delete names all the content that may be there. The others would record the wrong one for good.
            withLostReceipt(row, departure != Departure.DELETE)
                    .ifPresent(known ->
                            carryOut(Departure.decide(known, isFilteredOut, false, policy), known, root, deletes));
        } else if (departure == Departure.DELETE) {
            deletes.addUncertain(root, row.source());
        }
    }

    private void carryOut(Departure departure, Row row, Location root, PendingDeletes deletes) {
        switch (departure) {
            case NONE -> {}
            case FORGET -> ledger.later(() -> ledger.vanished(row));
            case DELETE -> deletes.add(root, row.source());
            case ARCHIVE -> {
                ledger.later(() -> ledger.archive(row));
                reporter.count(Count.ARCHIVED);
            }
            case CONSUME -> {
                Row.Claim claim = row.requireClaim();
                ledger.later(() -> ledger.consumed(
                        row, claim.reference(), requireNonNull(claim.landed()), "removed by someone else"));
            }
        }
    }

    /**
     * A receipt may have been lost, and the file cannot be sent again to get one. So the target is asked what it has. Empty
     * if the caller {@code mustKnow} and the copy cannot be read, which is then reported.
     */
    private Optional<Row> withLostReceipt(Row row, boolean mustKnow) {
        Row.Claim claim = row.requireClaim();
        if (claim.isSettled() || !target.handshake().holds(claim.reference())) {
            return Optional.of(row);
        }
        if (!lateRequestsRefused) {
            target.refuseLateRequests(claim.reference());
            lateRequestsRefused = true;
        }
        Outcome found = target.statUnlessOutage(
                        List.of(claim.reference()), row.seen().size())
                .get(0);
        if (mustKnow
                && found instanceof Outcome.Failed failed
                && (failed.fault() == Fault.FAILED || failed.fault() == Fault.DENIED)) {
            reporter.failed(
                    row.source(),
                    failed.failure().after("it has left the source, and it is not known which content has landed: "));
            return Optional.empty();
        }
        return Optional.of(
                found instanceof Outcome.Landed copy
                                && !copy.checksum().equals(claim.landed())
                                && claim.sent().contains(copy.checksum())
                        ? ledger.confirm(row, copy.checksum(), copy.mode())
                        : row);
    }

    /** Where a folder has taken a file's place, or a file a folder's, an archive's old copies become earlier versions. */
    public void makeWayFor(Backlog conflicts) {
        if (policy.mirror() || ledger.rows().goneCount(task.key()) == 0) {
            return;
        }
        // They are noted first, because one that goes with no answer leaves no conflict to find it by again.
        Outbox inTheWay = new Outbox(ledger.database(), task.key(), "retire");
        Consumer<Row> retire =
                row -> ledger.later(() -> inTheWay.add(row.source().path()));
        conflicts.forEach(file -> {
            ledger.rows().forEachGone(task.key(), file, retire);
            for (Location above = file.parent(); !above.equals(Location.TOP); above = above.parent()) {
                ledger.find(above)
                        .filter(row -> row.status() == Row.Status.GONE)
                        .ifPresent(retire);
            }
        });
        ledger.flush();
        CopyRemover.Removal removal = remover.start(target.origin().keep());
        inTheWay.forEach(source -> ledger.find(new Location(source))
                .filter(row -> row.status() == Row.Status.GONE)
                .ifPresentOrElse(
                        row -> {
                            // The file may have come back since an earlier run noted it.
                            if (remover.isGone(task.source(), row.source())) {
                                removal.add(row, () -> {
                                    ledger.retired(row);
                                    inTheWay.remove(source);
                                });
                            }
                        },
                        () -> ledger.later(() -> inTheWay.remove(source))));
        removal.finish();
    }
}
