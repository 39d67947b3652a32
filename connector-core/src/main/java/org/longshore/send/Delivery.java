package org.longshore.send;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.Backlog;
import org.longshore.state.Row;
import org.longshore.wire.Outcome;

/** Takes one batch from offers to receipts: read, claim in the ledger, send, and record what the target says. */
final class Delivery {
    private final Run run;
    private final Books books;
    private final Backlog conflicts;
    private final @Nullable QueuedBatches queue;

    /**
     * @param queue where batches go unread; null to read them, and wait for each answer
     * @param conflicts gets the files that may land once this run's deletes are done
     */
    Delivery(Run run, @Nullable QueuedBatches queue, Backlog conflicts) {
        this.queue = queue;
        this.run = run;
        this.books = run.books();
        this.conflicts = conflicts;
    }

    void deliver(List<Offer> offers) {
        List<Parcel> parcels =
                offers.stream().map(offer -> new Parcel(run, offer)).toList();
        Map<Parcel, Failure> unavailable = run.outage().persist(parcels, left -> new Attempt().make(left));
        if (!unavailable.isEmpty()) {
            books.transaction(() -> unavailable.forEach(this::refused));
        }
        run.flows().forEach(flow -> flow.delivered(offers));
    }

    private void refused(Parcel parcel, Failure failure) {
        Row.Claim left = run.claims().withdraw(parcel);
        if (failure.fault() == Fault.CONFLICT && !parcel.offer().lastTry()) {
            conflicts.add(parcel.entry().location(), parcel.entry().version());
        } else {
            books.failed(parcel.entry(), parcel.offer().before(), left, failure);
        }
    }

    /** One try at some parcels. It commits twice: the claims before sending, and the outcomes after. */
    private final class Attempt {
        private final List<Runnable> outcomes = new ArrayList<>();
        private final Map<Parcel, Failure> again = new LinkedHashMap<>();
        private final List<Parcel> landed = new ArrayList<>();
        private long held;

        Map<Parcel, Failure> make(List<Parcel> parcels) {
            List<Parcel> loaded = surviving(parcels, this::load);
            List<Parcel> claimed = new ArrayList<>();
            books.transaction(
                    () -> claimed.addAll(loaded.stream().filter(this::claim).toList()));
            List<Parcel> toSend = surviving(announced(claimed), parcel -> !adoptIfThere(parcel));
            if (!toSend.isEmpty()) {
                send(toSend);
            }
            books.transaction(() -> {
                outcomes.forEach(Runnable::run);
                books.looseEnds().flush();
            });
            run.flows().forEach(flow -> flow.committed(landed));
            return again;
        }

        /** The parcels that pass a step. One that fails it gets its outcome, and stops no other. */
        private List<Parcel> surviving(List<Parcel> parcels, Predicate<Parcel> step) {
            List<Parcel> passed = new ArrayList<>();
            for (Parcel parcel : parcels) {
                try {
                    if (step.test(parcel)) {
                        passed.add(parcel);
                    }
                } catch (Parcel.StillChanging changing) {
                    outcomes.add(() -> {
                        run.claims().withdraw(parcel);
                        books.deferred(parcel.entry().location(), "it is still being written");
                    });
                } catch (Failure failure) {
                    if (failure.fault() == Fault.UNAVAILABLE) {
                        again.put(parcel, failure);
                    } else {
                        outcomes.add(() -> refused(parcel, failure));
                    }
                }
            }
            return passed;
        }

        private boolean load(Parcel parcel) {
            run.control().checkpoint();
            held += parcel.isSmall() ? parcel.entry().size() : 0;
            parcel.requireClosed();
            if (queue == null) {
                parcel.load(held <= Shipper.BATCH_BYTES);
            }
            Row.Claim old = parcel.offer().oldClaim();
            boolean unchanged = old != null
                    && !parcel.offer().forced()
                    && !parcel.isInDoubt()
                    && old.landed() != null
                    && old.landed().length() == parcel.entry().size()
                    && old.isSettledOn(parcel.readChecksum());
            if (unchanged) {
                outcomes.add(() -> books.touched(parcel.offer(), requireNonNull(old)));
            }
            return !unchanged;
        }

        private List<Parcel> announced(List<Parcel> parcels) {
            try {
                run.flows().forEach(flow -> flow.beforeSending(parcels));
                return parcels;
            } catch (Failure failure) {
                parcels.forEach(parcel -> again.put(parcel, Failure.unavailable(failure.getMessage())));
                return List.of();
            }
        }

        private boolean claim(Parcel parcel) {
            Optional<Failure> rival = run.claims().claim(parcel);
            rival.ifPresent(conflict -> outcomes.add(() -> refused(parcel, conflict)));
            return rival.isEmpty();
        }

        /** Asks about a large file that the ledger does not know to have landed, which is cheaper than sending it. */
        private boolean adoptIfThere(Parcel parcel) {
            if (parcel.isSmall()
                    || queue != null
                    || parcel.claim().landed() != null
                    || run.consumesSources()
                    || !parcel.document().fields().isEmpty()) {
                return false;
            }
            Outcome there = run.target()
                    .stat(List.of(parcel.document().reference()), parcel.entry().size(), false)
                    .get(0);
            if (there instanceof Outcome.Landed copy
                    && copy.checksum().length() == parcel.entry().size()
                    && copy.checksum().equals(parcel.readChecksum())) {
                return record(
                        parcel, new Outcome.Landed(copy.id(), copy.reference(), copy.stored(), copy.checksum(), true));
            }
            return false;
        }

        private void send(List<Parcel> parcels) {
            Iterator<Outcome> answers;
            try {
                answers = (queue != null ? queue.insert(parcels) : run.target().insert(parcels)).iterator();
            } catch (Failure failure) {
                // Whatever the error says, the request may have been damaged on the way, after some files had landed.
                parcels.forEach(Parcel::doubt);
                refusedWhole(parcels, failure);
                return;
            }
            landed.addAll(surviving(parcels, parcel -> record(parcel, answers.next())));
        }

        /** A target that answers is not down. Damage on the way does not happen twice alike, so a second refusal is meant. */
        private void refusedWhole(List<Parcel> parcels, Failure failure) {
            boolean meant =
                    failure.fault() != Fault.UNAVAILABLE && parcels.get(0).wasRefusedAs(failure);
            parcels.forEach(parcel -> parcel.refused(failure));
            if (!meant) {
                parcels.forEach(parcel -> again.put(parcel, Failure.unavailable(failure.getMessage())));
            } else if (parcels.size() == 1) {
                outcomes.add(() -> refused(parcels.get(0), failure));
            } else {
                // One file may be what takes the request past a limit.
                send(parcels.subList(0, parcels.size() / 2));
                send(parcels.subList(parcels.size() / 2, parcels.size()));
            }
        }

        private boolean record(Parcel parcel, Outcome outcome) {
            parcel.requireSentWhole();
            if (queue != null && outcome instanceof Outcome.Landed receipt) {
                parcel.believe(receipt.checksum());
            }
            if (outcome instanceof Outcome.Landed receipt && receipt.checksum().equals(parcel.checksum())) {
                outcomes.add(() -> books.landed(parcel, receipt));
                return true;
            }
            Failure failure = outcome instanceof Outcome.Failed failed
                    ? failed.failure()
                    : Failure.unavailable("the target's receipt is not for the bytes that were sent");
            if (failure.isInDoubt()) {
                parcel.doubt();
            }
            throw parcel.explain(failure);
        }
    }
}
