package org.longshore.sync;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.longshore.protocol.Outcome;
import org.longshore.spi.Attributes;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Landings;
import org.longshore.state.Row;

/** Passes on to the target that a source has lost permissions, by a chmod of its own or of a folder above it. */
final class Narrowing implements Flow {
    private static final int BATCH = 1000;

    private final Run run;
    private final Backlog tooWide;
    private final Map<Row, Integer> batch = new LinkedHashMap<>();

    Narrowing(Run run) {
        this.run = run;
        tooWide = new Backlog(run.database());
    }

    /** Notes the file if its copy may be wider than this mode. */
    void compare(Location source, int copy, int mode) {
        if (Attributes.isWider(copy, mode)) {
            tooWide.add(source, Integer.toString(mode));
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
                    .filter(row -> row.claim() != null
                            && run.handshake().holds(claimOf(row).reference()))
                    .ifPresent(row -> batch.put(row, Integer.valueOf(mode)));
            if (batch.size() >= Math.max(BATCH, run.handshake().batchSize())) {
                send();
            }
        });
        send();
    }

    private void send() {
        if (!batch.isEmpty()) {
            run.outage()
                    .each(
                            List.copyOf(batch.keySet()),
                            rows -> run.target()
                                    .narrow(rows.stream().map(this::narrowed).toList()),
                            run.books()::transaction,
                            this::record);
            batch.clear();
        }
    }

    private Row.Claim narrowed(Row row) {
        return claimOf(row).withMode(requireNonNull(batch.get(row)));
    }

    private void record(Row row, Optional<Failure> failure) {
        if (failure.isPresent()) {
            run.books().error(row.source(), failure.get().after("its copy is still wider than its source: "));
        } else {
            run.ledger().save(row.with(row.status(), narrowed(row)));
            new Landings(run.database(), run.key())
                    .narrow(row.source(), narrowed(row).mode());
        }
    }

    private static Row.Claim claimOf(Row row) {
        return requireNonNull(row.claim());
    }

    @Override
    public void close() {
        tooWide.close();
    }
}
