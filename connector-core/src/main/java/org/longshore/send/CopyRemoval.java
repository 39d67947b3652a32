package org.longshore.send;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.longshore.lua.Pipeline;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.Detached;
import org.longshore.state.History;
import org.longshore.state.Row;
import org.longshore.wire.Origin;

/** Takes copies away at the target, in batches, once the script has agreed. */
final class CopyRemoval {
    private static final int BATCH = 200;

    private final Run run;
    private final Books books;
    private final Mapping mapping;
    private final Origin origin;
    private final Map<Row, Runnable> batch = new LinkedHashMap<>();
    private boolean anyFailed;

    CopyRemoval(Run run, Mapping mapping, Origin.Keep keep) {
        this.run = run;
        this.books = run.books();
        this.mapping = mapping;
        origin = run.origin().keeping(keep);
    }

    /** {@code done} runs in the transaction that records the target's answer. */
    void add(Row row, Runnable done) {
        boolean wanted;
        try {
            wanted = mapping.apply(row.lastSeen(), Pipeline.Event.DELETE).isPresent();
        } catch (Failure failure) {
            anyFailed = true;
            books.deleteFailed(
                    row.source(),
                    failure.after("its copy is not deleted, because the script failed with TYPE=DELETE: "));
            return;
        }
        if (wanted && run.handshake().holds(claimOf(row).reference())) {
            batch.put(row, done);
        } else {
            String why = wanted ? "the target's roots have changed" : mapping.droppedBy();
            books.eventually(() -> letGo(row, why));
        }
        if (batch.size() >= Math.max(BATCH, run.handshake().batchSize())) {
            send();
        }
    }

    private void letGo(Row row, String why) {
        Row.Claim claim = claimOf(row);
        books.ledger().forget(row);
        if (claim.landed() != null && run.handshake().holds(claim.reference())) {
            new Detached(run.database(), run.key())
                    .add(new Detached.Copy(claim.reference(), row.source(), claim.landed()));
        }
        books.event(
                row.source(), History.Kind.DROPPED, claim.reference(), null, "its delete was not passed on: " + why);
    }

    /** Sends the rest. Returns whether nothing is left to try again. */
    boolean finish() {
        send();
        books.flush();
        return !anyFailed;
    }

    private void send() {
        if (!batch.isEmpty()) {
            run.outage()
                    .each(
                            List.copyOf(batch.keySet()),
                            rows -> run.target()
                                    .delete(
                                            rows.stream()
                                                    .map(CopyRemoval::claimOf)
                                                    .toList(),
                                            origin),
                            books::transaction,
                            (row, failure) ->
                                    failure.ifPresentOrElse(why -> refused(row, why), requireNonNull(batch.get(row))));
            batch.clear();
        }
    }

    private void refused(Row row, Failure failure) {
        books.deleteFailed(row.source(), failure);
        books.event(row.source(), History.Kind.FAILED, claimOf(row).reference(), null, failure.getMessage());
        if (failure.fault() == Fault.CONFLICT) {
            // Nothing of ours is left there, so there is nothing to try again.
            books.ledger().forget(row);
        } else {
            anyFailed = true;
        }
    }

    static Row.Claim claimOf(Row row) {
        return requireNonNull(row.claim());
    }
}
