package org.longshore.feature.marker;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Outstanding;
import org.longshore.ledger.Row;
import org.longshore.lua.Pipeline;
import org.longshore.plan.Offer;
import org.longshore.scan.Mapping;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.report.Effects;
import org.longshore.send.report.RunReporter;
import org.longshore.send.transfer.Target;
import org.longshore.send.transfer.Transfer;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Outbox;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;

/** Takes a target folder's marker away before files go into it, and puts it back once all of them have landed. */
final class SuccessMarkers implements RunHooks {
    private static final int BATCH = 100;

    private final Task task;
    private final String name;
    private final boolean isWholeRun;
    private final Mapping mapping;
    private final Ledger ledger;
    private final RunReporter reporter;
    private final Target target;
    private final Effects effects;

    /** The markers that have been taken away, in this run or an earlier one, and are not yet back. */
    private final Outbox toWrite;

    /** Those that this run has taken away. */
    private final Backlog cleared;

    /** The sources that have failed or been deferred. */
    private final Backlog missed;

    SuccessMarkers(
            Task task,
            String name,
            boolean isWholeRun,
            Mapping mapping,
            Ledger ledger,
            RunReporter reporter,
            Target target,
            Effects effects) {
        this.task = task;
        this.name = name;
        this.isWholeRun = isWholeRun;
        this.mapping = mapping;
        this.ledger = ledger;
        this.reporter = reporter;
        this.target = target;
        this.effects = effects;
        toWrite = new Outbox(ledger.database(), task.key(), "marker");
        cleared = new Backlog(ledger.database());
        missed = new Backlog(ledger.database());
    }

    @Override
    public void beforeScan() {
        reporter.onMissed(source -> missed.add(source, ""));
    }

    @Override
    public Review review(Offer offer) {
        return offer.reference().endsWith("/" + name)
                ? new Review.LeaveOut(Row.Cause.MARKER, "SuccessMarker: only the sync writes a file of that name")
                : Review.SEND;
    }

    @Override
    public synchronized void beforeSending(List<Transfer> transfers) {
        List<String> markers = transfers.stream()
                .map(transfer -> markerFor(transfer.reference()))
                .distinct()
                .filter(marker -> !cleared.contains(new Location(marker)))
                .toList();
        if (markers.isEmpty()) {
            return;
        }
        ledger.transaction(() -> markers.forEach(toWrite::add));
        List<Row.Claim> claims = markers.stream()
                .map(marker -> new Row.Claim(marker, "", null, Set.of(Checksum.EMPTY), 0))
                .toList();
        Iterator<Optional<Failure>> answers =
                target.delete(claims, Origin.Keep.NOTHING).iterator();
        for (String marker : markers) {
            // A conflict means that the file of that name is not empty, and so is no marker of ours.
            answers.next()
                    .filter(failure -> failure.fault() != Fault.CONFLICT)
                    .ifPresentOrElse(
                            failure -> holdBack(transfers, marker, failure),
                            () -> cleared.add(new Location(marker), ""));
        }
    }

    /** A marker that cannot be taken away would vouch for a folder that is being changed. */
    private void holdBack(List<Transfer> transfers, String marker, Failure failure) {
        transfers.stream()
                .filter(transfer -> markerFor(transfer.reference()).equals(marker))
                .forEach(transfer -> transfer.holdBack(failure.after("its folder's " + name + " cannot be removed: ")));
    }

    @Override
    public void afterScan(Offers offers) {
        if (toWrite.isEmpty()) {
            return;
        }
        try (Backlog blocked = new Backlog(ledger.database())) {
            ledger.rows().forEachFailed(task.key(), row -> missed.add(row.source(), ""));
            if (!isWholeRun) {
                // A run of some files alone has not seen the others that are still waiting.
                new Outstanding(ledger.database(), task.key())
                        .forEach(Outstanding.Kind.WAITING, item -> missed.add(item.source(), ""));
            }
            AtomicBoolean allKnown = new AtomicBoolean(true);
            missed.drain((source, note) -> markersOf(source)
                    .ifPresentOrElse(
                            markers -> markers.forEach(marker -> blocked.add(new Location(marker), "")),
                            () -> allKnown.set(false)));
            if (allKnown.get()) {
                writeAllBut(blocked);
            } else {
                reporter.note("no " + name
                        + " is written, because it is not known which folder a failed file or folder is for");
            }
        }
    }

    /** The markers of the folders that a source is meant for. Empty if that is not known. */
    private Optional<List<String>> markersOf(Location source) {
        try {
            Entry entry = task.source()
                    .stat(source)
                    .filter(found -> task.namespace().rootOf(source).isPresent())
                    .orElse(null);
            if (task.namespace().roots().contains(source) || (entry != null && entry.isFolder())) {
                return Optional.empty();
            }
            if (entry == null || !entry.isFile()) {
                return Optional.of(List.of());
            }
            Optional<String> claimed = ledger.find(source).map(Row::claim).map(Row.Claim::reference);
            Optional<String> mapped = mapping.apply(entry, Pipeline.Event.ADD)
                    .map(document -> target.handshake().resolve(document.reference()));
            return Optional.of(Stream.concat(claimed.stream(), mapped.stream())
                    .map(this::markerFor)
                    .toList());
        } catch (Failure unknown) {
            return Optional.empty();
        }
    }

    private void writeAllBut(Backlog blocked) {
        List<String> batch = new ArrayList<>();
        toWrite.forEach(marker -> {
            Location location = new Location(marker);
            // A run of some files alone cannot speak for a folder that an interrupted run left half done.
            if (!blocked.contains(location) && (isWholeRun || cleared.contains(location))) {
                batch.add(marker);
            }
            if (batch.size() == BATCH) {
                write(batch);
            }
        });
        write(batch);
    }

    private void write(List<String> markers) {
        if (markers.isEmpty()) {
            return;
        }
        for (Outcome outcome : target.createEmpty(markers)) {
            if (outcome instanceof Outcome.Failed failed) {
                reporter.failedAt(failed.reference(), failed.failure());
            } else {
                toWrite.remove(outcome.reference());
                effects.changed(Count.ADDED, "SuccessMarker", outcome.reference());
            }
        }
        markers.clear();
    }

    private String markerFor(String reference) {
        return reference.substring(0, reference.lastIndexOf('/') + 1) + name;
    }

    @Override
    public void close() {
        cleared.close();
        missed.close();
    }
}
