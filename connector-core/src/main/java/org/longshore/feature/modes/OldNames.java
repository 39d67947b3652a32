package org.longshore.feature.modes;

import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.longshore.ledger.Landings;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.wire.Count;

/** A rename leaves a file's earlier versions under its old name. This takes from them what the file has lost since. */
final class OldNames implements RunHooks {
    private static final int BATCH = 1000;

    /** A reference that a file had before it was renamed at this time. The claim has the mode that it is to get. */
    private record Place(Location source, Row.Claim claim, Instant until) {}

    private final RunServices run;
    private final Ledger ledger;
    private final List<Place> batch = new ArrayList<>();
    private boolean hasNarrowed;
    private boolean hasFailed;

    OldNames(RunServices run) {
        this.run = run;
        ledger = run.ledger();
    }

    /** It looks at every rename so far, which a watch's run cannot afford unless it has cause to. */
    @Override
    public void afterScan(Offers offers) {
        if (run.options().isWhole() || run.reporter().countOf(Count.NARROWED) > 0) {
            ledger.flush();
            // Each pass reaches one name further back.
            do {
                hasNarrowed = false;
                pass();
            } while (hasNarrowed && !hasFailed);
        }
    }

    private void pass() {
        Landings landings = new Landings(ledger.database(), run.task().key());
        try (Backlog names = new Backlog(ledger.database())) {
            landings.addNamesWiderThanTheirNext(names);
            names.drain((name, note) -> {
                String[] numbers = note.split(" ", 2);
                Instant until = Instant.ofEpochMilli(Long.parseLong(numbers[0]));
                for (Landings.Place place : landings.placesUntil(name, until)) {
                    add(new Place(name, withoutPresentContent(place.claim(), Integer.parseInt(numbers[1])), until));
                }
            });
        }
        send();
        ledger.flush();
    }

    /** Another file may have taken the name, and its copy keeps its own mode even if it has the same bytes. */
    private Row.Claim withoutPresentContent(Row.Claim claim, int mode) {
        Set<Checksum> present = ledger.rows()
                .owner(claim.reference())
                .map(row -> row.requireClaim().sent())
                .orElse(Set.of());
        return new Row.Claim(
                claim.reference(),
                "",
                null,
                Sets.difference(claim.sent(), present).immutableCopy(),
                mode | 0400);
    }

    private void add(Place place) {
        if (place.claim().sent().isEmpty()
                || !run.target().handshake().holds(place.claim().reference())) {
            ledger.later(() -> record(place, Optional.empty()));
        } else {
            batch.add(place);
        }
        if (batch.size() == BATCH) {
            send();
        }
    }

    private void send() {
        if (!batch.isEmpty()) {
            run.retryLoop().runEach(List.copyOf(batch), this::request, ledger, this::record);
            batch.clear();
        }
    }

    private List<Optional<Failure>> request(List<Place> places) {
        return run.target().narrow(places.stream().map(Place::claim).toList()).failures();
    }

    private void record(Place place, Optional<Failure> failure) {
        if (failure.isEmpty()) {
            ledger.narrowUntil(
                    place.source(), place.claim().reference(), place.claim().mode(), place.until());
            hasNarrowed = true;
        } else {
            hasFailed = true;
            run.reporter()
                    .failed(
                            place.source(),
                            failure.get().after("its earlier versions are still wider than its source: "));
        }
    }
}
