package org.longshore.send.batch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.longshore.ledger.Ledger;
import org.longshore.plan.Offer;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.transfer.QueuedBatches;
import org.longshore.send.transfer.RetryLoop;
import org.longshore.send.transfer.Target;
import org.longshore.send.transfer.Transfer;
import org.longshore.send.transfer.Waits;
import org.longshore.spi.Checksum;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.wire.Outcome;

/** Takes one batch from offers to receipts: read, claim in the ledger, send, and record what the target says. */
public final class BatchSender {
    /** The most that one batch holds in memory. */
    static final long MOST_HELD_BYTES = 8 << 20;

    private final Claims claims;
    private final TransferOutcomes outcomes;
    private final List<RunHooks> hooks;
    private final Target target;
    private final QueuedBatches queue;
    private final RetryLoop retryLoop;
    private final Control control;
    private final Slabs slabs = new Slabs();

    public BatchSender(
            TransferOutcomes outcomes, Target target, QueuedBatches queue, RetryLoop retryLoop, Control control) {
        claims = outcomes.claims();
        hooks = outcomes.hooks();
        this.outcomes = outcomes;
        this.target = target;
        this.queue = queue;
        this.retryLoop = retryLoop;
        this.control = control;
    }

    Ledger ledger() {
        return claims.ledger();
    }

    /** {@code queued} batches go to the target's queue unread. The others are read here, and answered at once. */
    void send(List<Offer> offers, boolean queued) {
        AtomicLong sending = new AtomicLong();
        Waits.Wait wait = retryLoop.newWait();
        Transfer.Listener listener = new Transfer.Listener() {
            @Override
            public void checksumKnown(Transfer transfer) {
                claims.ledger().transaction(() -> {
                    claims.addChecksum(transfer);
                    tellClaimed(transfer);
                });
            }

            @Override
            public void bytesSent(long count) {
                sending.addAndGet(count);
                claims.reporter().sending(count);
                wait.sending();
            }
        };
        List<Transfer> transfers = offers.stream()
                .map(offer -> new Transfer(claims.task(), claims.policy(), offer, control, listener))
                .toList();
        Map<Transfer, Fault> refusals = new HashMap<>();
        Map<Transfer, Failure> unanswered;
        try (Slabs.Lease memory = slabs.lease()) {
            unanswered = retryLoop.run(
                    transfers,
                    () -> transfers.stream().mapToLong(Transfer::farthest).sum(),
                    wait,
                    left -> {
                        try {
                            return new Attempt(queued, refusals, memory).make(left);
                        } finally {
                            claims.reporter().sending(-sending.getAndSet(0));
                        }
                    });
        }
        if (!unanswered.isEmpty()) {
            claims.ledger().transaction(() -> unanswered.forEach(outcomes::notLanded));
        }
        hooks.forEach(hook -> hook.finished(offers));
    }

    private void tellClaimed(Transfer transfer) {
        Checksum content = transfer.checksum();
        if (content != null) {
            hooks.forEach(hook -> hook.claimed(transfer, content));
        }
    }

    /** One try at some transfers. It commits twice: the claims before sending, and the outcomes after. */
    private final class Attempt {
        private final boolean queued;

        /** How the last request that each transfer was in failed as a whole, over all attempts. */
        private final Map<Transfer, Fault> refusals;

        private final Slabs.Lease memory;
        private final List<Runnable> toRecord = new ArrayList<>();
        private final Map<Transfer, Failure> toRetry = new LinkedHashMap<>();
        private final List<Transfer> landed = new ArrayList<>();
        private long heldBytes;

        Attempt(boolean queued, Map<Transfer, Fault> refusals, Slabs.Lease memory) {
            this.memory = memory;
            this.queued = queued;
            this.refusals = refusals;
        }

        Map<Transfer, Failure> make(List<Transfer> transfers) {
            List<Transfer> changed = keep(transfers, this::loadIfChanged);
            List<Transfer> claimed = new ArrayList<>();
            claims.ledger()
                    .transaction(() -> changed.stream().filter(this::claim).forEach(claimed::add));
            List<Transfer> toSend = keep(withoutAdopted(keep(announce(claimed), Transfer::mayBeSent)), this::sendAhead);
            if (!toSend.isEmpty()) {
                request(toSend);
            }
            claims.ledger().transaction(() -> {
                toRecord.forEach(Runnable::run);
                claims.reporter().flush();
            });
            hooks.forEach(hook -> hook.committed(landed));
            return toRetry;
        }

        /** The transfers that pass a step. One that fails in it gets its outcome, and stops no other. */
        private List<Transfer> keep(List<Transfer> transfers, Predicate<Transfer> step) {
            List<Transfer> passed = new ArrayList<>();
            for (Transfer transfer : transfers) {
                try {
                    if (step.test(transfer)) {
                        passed.add(transfer);
                    }
                } catch (Failure failure) {
                    setAside(transfer, failure);
                }
            }
            return passed;
        }

        private void setAside(Transfer transfer, Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                toRetry.put(transfer, failure);
            } else {
                toRecord.add(() -> outcomes.notLanded(transfer, failure));
            }
        }

        private boolean loadIfChanged(Transfer transfer) {
            control.checkpoint();
            heldBytes += transfer.isSmall() ? transfer.entry().size() : 0;
            transfer.begin();
            if (!queued) {
                transfer.load(heldBytes <= MOST_HELD_BYTES ? memory::take : null);
            }
            boolean unchanged = !transfer.isInDoubt()
                    && transfer.offer()
                            .contentAtTarget()
                            .filter(content -> content.equals(transfer.readChecksum()))
                            .isPresent();
            if (unchanged) {
                toRecord.add(() -> outcomes.unchanged(transfer.offer()));
            }
            return !unchanged;
        }

        private boolean claim(Transfer transfer) {
            Optional<Failure> conflict = claims.claim(transfer);
            conflict.ifPresentOrElse(failure -> toRecord.add(() -> outcomes.notLanded(transfer, failure)), () -> {
                hooks.forEach(hook -> hook.referenceClaimed(transfer));
                tellClaimed(transfer);
            });
            return conflict.isEmpty();
        }

        private List<Transfer> announce(List<Transfer> transfers) {
            try {
                hooks.forEach(hook -> hook.beforeSending(transfers));
                return transfers;
            } catch (Failure failure) {
                transfers.forEach(transfer -> toRetry.put(transfer, failure));
                return List.of();
            }
        }

        /**
         * Asks about the large files that the ledger does not know to have landed, which is cheaper than sending them. One
         * call serves them all, since each call costs a round trip.
         */
        private List<Transfer> withoutAdopted(List<Transfer> transfers) {
            List<Transfer> unknown = transfers.stream().filter(this::mayBeThere).toList();
            if (unknown.isEmpty()) {
                return transfers;
            }
            Map<Transfer, Outcome> copies = new HashMap<>();
            try {
                Iterator<Outcome> answers = target.stat(
                                unknown.stream().map(Transfer::reference).toList(),
                                unknown.stream()
                                        .mapToLong(transfer -> transfer.entry().size())
                                        .sum())
                        .iterator();
                unknown.forEach(transfer -> copies.put(transfer, answers.next()));
            } catch (Failure failure) {
                unknown.forEach(transfer -> setAside(transfer, failure));
                return transfers.stream()
                        .filter(transfer -> !mayBeThere(transfer))
                        .toList();
            }
            return keep(
                    transfers,
                    transfer -> !(copies.get(transfer) instanceof Outcome.Landed copy && adopt(transfer, copy)));
        }

        private boolean sendAhead(Transfer transfer) {
            hooks.forEach(hook -> hook.sendAhead(transfer));
            return true;
        }

        private boolean mayBeThere(Transfer transfer) {
            return !transfer.isSmall()
                    && !queued
                    && transfer.claim().landed() == null
                    && (transfer.isInDoubt() || !target.wasFoundEmpty())
                    && !claims.policy().takesSources()
                    && transfer.offer().document().fields().isEmpty();
        }

        private boolean adopt(Transfer transfer, Outcome.Landed copy) {
            return copy.checksum().length() == transfer.entry().size()
                    && copy.checksum().equals(transfer.readChecksum())
                    && accept(
                            transfer,
                            new Outcome.Landed(copy.id(), copy.reference(), copy.stored(), copy.checksum(), true));
        }

        private void request(List<Transfer> transfers) {
            Iterator<Outcome> answers;
            try {
                answers = (queued ? queue.send(transfers) : target.send(transfers)).iterator();
            } catch (Failure failure) {
                // Whatever the error says, the request may have been damaged on the way, after some files had landed.
                transfers.forEach(Transfer::markInDoubt);
                refusedAsAWhole(transfers, failure);
                return;
            }
            landed.addAll(keep(transfers, transfer -> accept(transfer, answers.next())));
        }

        /** A target that answers is not down. Damage on the way does not happen twice alike, so a second refusal is meant. */
        private void refusedAsAWhole(List<Transfer> transfers, Failure failure) {
            boolean meant = failure.fault() != Fault.UNAVAILABLE && refusals.get(transfers.get(0)) == failure.fault();
            transfers.forEach(transfer -> refusals.put(transfer, failure.fault()));
            if (!meant) {
                transfers.forEach(transfer -> toRetry.put(transfer, failure));
            } else if (transfers.size() == 1) {
                toRecord.add(() -> outcomes.notLanded(transfers.get(0), failure));
            } else {
                // One file may be what takes the request past a limit.
                request(transfers.subList(0, transfers.size() / 2));
                request(transfers.subList(transfers.size() / 2, transfers.size()));
            }
        }

        /** Returns true for a receipt of the bytes that were sent, and throws for any other outcome. */
        private boolean accept(Transfer transfer, Outcome outcome) {
            transfer.requireReadWhole();
            if (outcome instanceof Outcome.Landed receipt) {
                if (queued) {
                    transfer.takeChecksumOf(receipt);
                }
                if (receipt.checksum().equals(transfer.checksum())) {
                    toRecord.add(() -> outcomes.landed(transfer, receipt));
                    return true;
                }
            }
            Failure failure = outcome instanceof Outcome.Failed failed
                    ? failed.failure()
                    : Failure.unavailable("the target's receipt is not for the bytes that were sent");
            if (failure.isInDoubt()) {
                transfer.markInDoubt();
            }
            throw transfer.explain(failure);
        }
    }
}
