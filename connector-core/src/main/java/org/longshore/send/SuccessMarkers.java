package org.longshore.send;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.longshore.lua.Pipeline;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Database;
import org.longshore.state.Debts;
import org.longshore.state.Row;
import org.longshore.wire.Count;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;

/** Takes a target folder's marker away before files go into it, and puts it back once all of them have landed. */
final class SuccessMarkers implements Flow {
    private static final String REASON = "SuccessMarker: only the sync writes a file of that name";
    private static final int BATCH = 100;
    private static final Set<Checksum> EMPTY_FILE = Set.of(Checksum.EMPTY);

    private final Run run;
    private final Mapping mapping;
    private final String name;
    private final Debts owed;
    private final Backlog cleared;
    private final Backlog missed;
    private boolean everyFolderBlocked;

    SuccessMarkers(Run run, Mapping mapping, String name) {
        this.run = run;
        this.mapping = mapping;
        this.name = name;
        Database database = run.database();
        owed = new Debts(database, run.key(), "marker");
        cleared = new Backlog(database);
        missed = new Backlog(database);
    }

    @Override
    public boolean admits(Offer offer) {
        boolean isMarker = offer.document().reference().endsWith("/" + name);
        if (isMarker) {
            run.books().dropped(offer.entry(), offer.before(), Row.Cause.MARKER, REASON);
        }
        return !isMarker;
    }

    @Override
    public synchronized void beforeSending(List<Parcel> parcels) {
        List<String> markers = parcels.stream()
                .map(parcel -> markerFor(parcel.document().reference()))
                .distinct()
                .filter(marker -> !cleared.contains(new Location(marker)))
                .toList();
        if (!markers.isEmpty()) {
            run.books().transaction(() -> markers.forEach(owed::add));
            run
                    .target()
                    .delete(
                            markers.stream()
                                    .map(marker -> new Row.Claim(marker, "", null, EMPTY_FILE, 0))
                                    .toList(),
                            run.origin().keeping(Origin.Keep.NOTHING))
                    .stream()
                    .flatMap(Optional::stream)
                    .filter(failure -> failure.fault() == Fault.UNAVAILABLE)
                    .findFirst()
                    .ifPresent(failure -> {
                        throw failure;
                    });
            markers.forEach(marker -> cleared.add(new Location(marker), ""));
        }
    }

    @Override
    public void missed(Location source) {
        missed.add(source, "");
    }

    @Override
    public void finish(Planner planner) {
        if (owed.isEmpty()) {
            return;
        }
        boolean wholeRun = run.options().only().isEmpty();
        try (Backlog blocked = new Backlog(owed.database())) {
            run.ledger().forEachFailed(run.key(), row -> missed(row.source()));
            missed.drain((source, note) -> block(source, blocked));
            if (everyFolderBlocked) {
                run.note("no " + name
                        + " is written, because it is not known which folder a failed file or folder is for");
                return;
            }
            List<String> batch = new ArrayList<>();
            owed.forEach(marker -> {
                // A run of some files alone cannot speak for a folder that an interrupted run left half done.
                if (!blocked.contains(new Location(marker)) && (wholeRun || cleared.contains(new Location(marker)))) {
                    batch.add(marker);
                }
                if (batch.size() == BATCH) {
                    write(batch);
                }
            });
            write(batch);
        }
    }

    private void block(Location source, Backlog blocked) {
        everyFolderBlocked |= run.task().namespace().roots().contains(source);
        try {
            run.store()
                    .stat(source)
                    .filter(entry -> run.task().namespace().rootOf(source).isPresent())
                    .ifPresent(entry -> {
                        everyFolderBlocked |= entry.isFolder();
                        if (entry.isFile()) {
                            Row.Claim claim = run.ledger()
                                    .find(run.key(), source)
                                    .map(Row::claim)
                                    .orElse(null);
                            Stream.concat(
                                            Stream.ofNullable(claim).map(Row.Claim::reference),
                                            mapping
                                                    .apply(entry, Pipeline.Event.ADD)
                                                    .map(document ->
                                                            run.handshake().resolve(document.reference()))
                                                    .stream())
                                    .forEach(reference -> blocked.add(new Location(markerFor(reference)), ""));
                        }
                    });
        } catch (Failure unknown) {
            everyFolderBlocked = true;
        }
    }

    private void write(List<String> markers) {
        if (markers.isEmpty()) {
            return;
        }
        for (Outcome outcome : run.target().createEmpty(markers, run.origin())) {
            if (outcome instanceof Outcome.Failed failed) {
                run.books().markerFailed(failed);
            } else {
                owed.settle(outcome.reference());
                run.books().planned(Count.ADDED, "SuccessMarker", outcome.reference());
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
