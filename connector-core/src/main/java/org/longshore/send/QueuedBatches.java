package org.longshore.send;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.longshore.spi.Failure;
import org.longshore.state.Backlog;
import org.longshore.state.Debts;
import org.longshore.state.Ledger;
import org.longshore.state.Row;
import org.longshore.wire.Outcome;
import org.longshore.wire.QueueEntry;
import org.longshore.wire.xml.StoredXml;

/**
 * Sends batches by path to a target that queues them for an engine, and polls for the result. No byte passes through
 * this host, so a file's checksum is first known from its receipt. The request's token is committed in its place, and
 * no run or retry goes on until the receipts of every such token are in the ledger.
 */
final class QueuedBatches implements AutoCloseable {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    private final Run run;
    private final RemoteTarget target;
    private final Ledger ledger;
    private final Debts tokens;
    /** Receipts of requests that were cut off from their run, so that those files are not read again. */
    private final Backlog leftOver;

    QueuedBatches(Run run, RemoteTarget target) {
        this.run = run;
        this.target = target;
        ledger = run.ledger();
        tokens = new Debts(ledger.database(), run.key(), "request");
        leftOver = new Backlog(ledger.database());
    }

    void collectLeftOvers() {
        tokens.forEach(token -> collect(
                token,
                (row, receipt) ->
                        leftOver.add(row.source(), row.seen().version() + "\n" + StoredXml.write(receipt))));
    }

    /** One outcome for each parcel. One batch is in flight at a time. */
    List<Outcome> insert(List<Parcel> parcels) {
        collectLeftOvers();
        Map<String, Outcome> outcomes = new HashMap<>();
        parcels.forEach(
                parcel -> takeLeftOver(parcel).ifPresent(receipt -> outcomes.put(receipt.reference(), receipt)));
        List<Parcel> rest = parcels.stream()
                .filter(parcel -> !outcomes.containsKey(parcel.document().reference()))
                .toList();
        String trouble = "";
        if (!rest.isEmpty()) {
            String token = UUID.randomUUID().toString();
            tokens.add(token);
            target.enqueue(token, rest);
            QueueEntry ended = collect(token, (row, receipt) -> {});
            ended.outcomes().forEach(outcome -> outcomes.put(outcome.reference(), outcome));
            trouble = ended.error();
            // No byte passes here, so the cap can hold only from one batch to the next.
            run.task()
                    .throttle()
                    .pass(
                            ended.wasStopped()
                                    ? 0
                                    : rest.stream()
                                            .mapToLong(parcel -> parcel.entry().size())
                                            .sum(),
                            run.control());
            if (ended.wasStopped()) {
                run.note("a batch was stopped at the target, so this run stops too");
                run.control().stop();
            }
        }
        Failure unanswered = Failure.unavailable(
                "the target's queue gave no result for it" + (trouble.isEmpty() ? "" : ": " + trouble));
        return parcels.stream()
                .map(parcel -> parcel.document().reference())
                .map(reference -> outcomes.getOrDefault(reference, new Outcome.Failed("", reference, unanswered)))
                .toList();
    }

    /** A source is removed only on a receipt that this run has asked to be durable. */
    private Optional<Outcome> takeLeftOver(Parcel parcel) {
        String[] note = leftOver.noteOf(parcel.entry().location()).orElse("").split("\n", 2);
        if (note.length == 2
                && StoredXml.readOutcome(note[1]) instanceof Outcome.Landed receipt
                && receipt.reference().equals(parcel.document().reference())) {
            parcel.hasLandedAs(receipt.checksum());
            if (note[0].equals(parcel.entry().version()) && !run.consumesSources()) {
                return Optional.of(receipt);
            }
        }
        return Optional.empty();
    }

    /** Waits for the request's end, and adds what it landed to what the ledger may replace. */
    private QueueEntry collect(String token, BiConsumer<Row, Outcome.Landed> receipts) {
        QueueEntry ended = awaitEnd(token);
        run.books().transaction(() -> {
            for (Outcome outcome : ended.outcomes()) {
                if (outcome instanceof Outcome.Landed receipt) {
                    ledger.owner(receipt.reference())
                            .filter(row -> row.task().equals(run.key()))
                            .ifPresent(row -> {
                                ledger.save(row.with(
                                        row.status(),
                                        requireNonNull(row.claim()).sending(receipt.checksum())));
                                receipts.accept(row, receipt);
                            });
                }
            }
        });
        target.transport().queue().acknowledge(token);
        tokens.settle(token);
        return ended;
    }

    private QueueEntry awaitEnd(String token) {
        QueueEntry entry = target.transport().queue().status(token);
        for (Duration pause = FIRST_PAUSE;
                !entry.hasEnded();
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE))) {
            run.report().activity("At the target: " + entry.describe());
            run.control().sleep(pause);
            entry = target.transport().queue().status(token);
        }
        run.report().activity("");
        return entry;
    }

    @Override
    public void close() {
        leftOver.close();
    }
}
