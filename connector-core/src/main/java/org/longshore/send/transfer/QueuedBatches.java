package org.longshore.send.transfer;

import dev.failsafe.Execution;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.plan.Policy;
import org.longshore.send.report.RunReporter;
import org.longshore.spi.Failure;
import org.longshore.state.Backlog;
import org.longshore.state.Outbox;
import org.longshore.task.Task;
import org.longshore.wire.Outcome;
import org.longshore.wire.QueueEntry;
import org.longshore.wire.Transport;
import org.longshore.wire.xml.StoredXml;

/**
 * Sends batches by path to a target that queues them, and polls for the result. No byte passes through this host, so a
 * file's checksum is first known from its receipt. The request's token is committed in its place, and no run or retry
 * goes on until the receipts of every such token are in the ledger.
 */
public final class QueuedBatches implements AutoCloseable {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    private final Task task;
    private final Policy policy;
    private final LiveTarget target;
    private final Ledger ledger;
    private final RunReporter reporter;
    private final Outbox tokens;

    /** The receipts of requests that were cut off from their run, so that those files are not read again. */
    private final Backlog leftOver;

    public QueuedBatches(Policy policy, LiveTarget target, Ledger ledger, RunReporter reporter) {
        task = target.task();
        this.policy = policy;
        this.target = target;
        this.ledger = ledger;
        this.reporter = reporter;
        tokens = new Outbox(ledger.database(), task.key(), "request");
        leftOver = new Backlog(ledger.database());
    }

    public void collectLeftOvers() {
        tokens.forEach(token -> collect(
                token,
                (row, receipt) -> leftOver.add(row.source(), row.seen().version() + "\n" + StoredXml.write(receipt))));
    }

    /** One outcome for each transfer, in order. One batch is in flight at a time. */
    public List<Outcome> send(List<Transfer> transfers) {
        collectLeftOvers();
        Map<String, Outcome> outcomes = new HashMap<>();
        transfers.forEach(one -> takeLeftOver(one).ifPresent(receipt -> outcomes.put(receipt.reference(), receipt)));
        List<Transfer> rest = transfers.stream()
                .filter(transfer -> !outcomes.containsKey(transfer.reference()))
                .toList();
        String error = "";
        if (!rest.isEmpty()) {
            QueueEntry ended = enqueueAndWait(rest);
            ended.outcomes().forEach(outcome -> outcomes.put(outcome.reference(), outcome));
            error = ended.error();
        }
        Failure unanswered =
                Failure.unavailable("the target's queue gave no result for it" + (error.isEmpty() ? "" : ": " + error));
        return transfers.stream()
                .map(Transfer::reference)
                .map(reference -> outcomes.getOrDefault(reference, new Outcome.Failed("", reference, unanswered)))
                .toList();
    }

    private QueueEntry enqueueAndWait(List<Transfer> transfers) {
        String token = task.environment().newId().toString();
        tokens.add(token);
        target.enqueue(token, transfers);
        QueueEntry ended = collect(token, (row, receipt) -> {});
        if (ended.wasStopped()) {
            reporter.note("a batch was stopped at the target, so this run stops too");
            target.control().stop();
        } else {
            // No byte passes here, so the rate can only be held from one batch to the next.
            long bytes = transfers.stream().mapToLong(one -> one.entry().size()).sum();
            task.throttle().pass(bytes, target.control());
        }
        return ended;
    }

    /** A source is taken away only on a receipt that this run has asked to be durable, so such a task takes none. */
    private Optional<Outcome> takeLeftOver(Transfer transfer) {
        String[] note = leftOver.noteOf(transfer.entry().location()).orElse("").split("\n", 2);
        if (note.length == 2
                && StoredXml.readOutcome(note[1]) instanceof Outcome.Landed receipt
                && receipt.reference().equals(transfer.reference())) {
            transfer.landedAs(receipt.checksum());
            if (note[0].equals(transfer.entry().version()) && !policy.takesSources()) {
                return Optional.of(receipt);
            }
        }
        return Optional.empty();
    }

    /** Waits for the request's end, and adds what it landed to what the ledger may replace. */
    private QueueEntry collect(String token, BiConsumer<Row, Outcome.Landed> receipts) {
        QueueEntry ended = awaitEnd(token);
        ledger.transaction(() -> {
            for (Outcome outcome : ended.outcomes()) {
                if (outcome instanceof Outcome.Landed receipt) {
                    ledger.findOwner(receipt.reference()).ifPresent(row -> {
                        ledger.amend(row, row.seen(), row.requireClaim().sending(receipt.checksum()));
                        receipts.accept(row, receipt);
                    });
                }
            }
        });
        target.transport().queue().acknowledge(token);
        tokens.remove(token);
        return ended;
    }

    private QueueEntry awaitEnd(String token) {
        Transport.Queue queue = target.transport().queue();
        Execution<QueueEntry> polls = Execution.of(RetryPolicy.<QueueEntry>builder()
                .handleResultIf(entry -> !entry.hasEnded())
                .withBackoff(FIRST_PAUSE, LONGEST_PAUSE)
                .withMaxRetries(-1)
                .build());
        QueueEntry entry = queue.status(token);
        for (polls.recordResult(entry); !polls.isComplete(); polls.recordResult(entry)) {
            reporter.activity("At the target: " + entry.describe());
            task.environment().sleep(polls.getDelay(), target.control());
            entry = queue.status(token);
        }
        reporter.activity("");
        return entry;
    }

    @Override
    public void close() {
        leftOver.close();
    }
}
