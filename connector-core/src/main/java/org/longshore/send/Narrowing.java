package org.longshore.send;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.longshore.spi.Attributes;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Landings;
import org.longshore.state.Row;
import org.longshore.wire.Count;
import org.longshore.wire.Outcome;

/** Passes on to the target that a source has lost permissions, by a chmod of its own or of a folder above it. */
final class Narrowing implements Flow {
    private static final int BATCH = 1000;

    private final Run run;
    private final Landings landings;
    private final SourceModes modes;
    /** Files, each with its mode. */
    private final Backlog tooWide;
    /** Files and folders, each with the widest mode of anything that has ever landed from there. */
    private final Backlog closed;

    private final Backlog failed;
    /** Each claim has the mode that it is to get. */
    private final List<Landings.Place> batch = new ArrayList<>();

    Narrowing(Run run) {
        this.run = run;
        landings = new Landings(run.database(), run.key());
        modes = new SourceModes(run.task());
        tooWide = new Backlog(run.database());
        closed = new Backlog(run.database());
        failed = new Backlog(run.database());
    }

    /** Notes the file if its copy may be wider than this mode. */
    void compare(Location source, int copy, int mode) {
        if (Attributes.isWider(copy, mode)) {
            tooWide.add(source, Integer.toString(mode));
        }
    }

    /** A folder that shuts others out does so for the files that have left it too. */
    @Override
    public void entered(Entry folder) {
        Location location = folder.location();
        boolean isRoot = run.task().namespace().roots().contains(location);
        if (isRoot || (folder.mode() & 0011) != 0011) {
            int widest;
            try {
                widest = modes.widestIn(location);
                if (widest == (isRoot ? 0777 : modes.widestIn(location.parent()))) {
                    return;
                }
            } catch (Failure reportedByTheScan) {
                return;
            }
            closed.add(location, Integer.toString(widest));
        }
    }

    @Override
    public void landed(Parcel parcel, Outcome.Landed receipt) {
        if (receipt.adopted()) {
            compare(
                    parcel.entry().location(),
                    Row.Claim.ANY_MODE,
                    parcel.offer().mode());
        }
    }

    @Override
    public void finish(Planner planner) {
        tooWide.drain((source, mode) -> {
            run.ledger()
                    .find(run.key(), source)
                    .map(Row::claim)
                    .ifPresent(claim -> add(source, claim.withMode(Integer.parseInt(mode))));
            // A script may have sent its earlier content to other references.
            run.books().eventually(() -> closed.add(source, mode));
        });
        send();
        run.books().flush();
        closed.drain((location, note) -> {
            int mode = Integer.parseInt(note);
            landings.forEachWider(
                    location,
                    mode,
                    place -> add(
                            place.source(), place.claim().withMode(place.claim().mode() & mode)));
        });
        send();
    }

    private void add(Location source, Row.Claim claim) {
        if (run.handshake().holds(claim.reference())) {
            batch.add(new Landings.Place(source, claim));
        }
        if (batch.size() >= Math.max(BATCH, run.handshake().batchSize())) {
            send();
        }
    }

    private void send() {
        if (!batch.isEmpty()) {
            run.outage()
                    .each(
                            List.copyOf(batch),
                            places -> run.target()
                                    .narrow(
                                            places.stream()
                                                    .map(Landings.Place::claim)
                                                    .toList(),
                                            changed -> run.report().add(run.key(), Count.NARROWED, changed)),
                            run.books()::transaction,
                            this::record);
            batch.clear();
        }
    }

    private void record(Landings.Place place, Optional<Failure> failure) {
        Row.Claim narrowed = place.claim();
        if (failure.isPresent()) {
            if (!failed.contains(place.source())) {
                failed.add(place.source(), "");
                run.books().error(place.source(), failure.get().after("its copy is still wider than its source: "));
            }
            return;
        }
        landings.narrow(place.source(), narrowed.reference(), narrowed.mode());
        run.ledger()
                .owner(narrowed.reference())
                .filter(row -> row.task().equals(run.key()) && row.source().equals(place.source()))
                .ifPresent(row -> run.ledger()
                        .save(row.with(
                                row.status(),
                                CopyRemoval.claimOf(row)
                                        .withMode(CopyRemoval.claimOf(row).mode() & narrowed.mode()))));
    }

    @Override
    public void close() {
        tooWide.close();
        closed.close();
        failed.close();
    }
}
