package org.longshore.send.departure;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Losses;
import org.longshore.ledger.PendingMoves;
import org.longshore.ledger.Row;
import org.longshore.plan.Offer;
import org.longshore.scan.Filter;
import org.longshore.send.batch.SenderPool;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;
import org.longshore.send.transfer.Transfer;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.task.Task;
import org.longshore.wire.Move;
import org.longshore.wire.Outcome;

/**
 * Lands renamed files by having the target move their copies. Before a request, one commit claims the new reference, puts
 * the old copy in doubt and notes the move, so that {@link UnansweredMoves} can find out what a crash has left.
 */
final class CopyMover {
    /** No bytes travel, so a batch is bounded by its number alone. */
    private static final int BATCH = 250;

    /** No file is streamed here, so there is nothing to hear of. */
    private static final Transfer.Listener DEAF = new Transfer.Listener() {
        @Override
        public void checksumKnown(Transfer transfer) {}

        @Override
        public void bytesSent(long count) {}
    };

    private final RunServices run;
    private final Task task;
    private final Ledger ledger;
    private final Filter filter;
    private final CopyRemover remover;
    private final FormerNames formerNames;
    private final List<RunHooks> hooks;
    private final SenderPool senders;
    private final Backlog notMoved;
    private final PendingMoves pending;
    private final List<Transfer> gathered = new ArrayList<>();
    private @Nullable String lastAsked;

    /** A file under its new name, and the row of its old one. */
    private record Pair(Transfer transfer, Row old) {
        Move toMove() {
            Offer offer = transfer.offer();
            return new Move(
                    old.requireClaim().reference(),
                    offer.document(),
                    content(),
                    old.seen().modified(),
                    offer.entry().modified(),
                    offer.mode(),
                    old.source(),
                    offer.source());
        }

        PendingMoves.Item toItem() {
            Offer offer = transfer.offer();
            return new PendingMoves.Item(
                    old.source(),
                    old.requireClaim().reference(),
                    offer.source(),
                    offer.reference(),
                    content(),
                    offer.mode(),
                    offer.entry().modified());
        }

        Checksum content() {
            return requireNonNull(transfer.checksum());
        }
    }

    CopyMover(
            RunServices run,
            Filter filter,
            CopyRemover remover,
            FormerNames formerNames,
            List<RunHooks> hooks,
            SenderPool senders,
            Backlog notMoved) {
        this.run = run;
        this.filter = filter;
        this.remover = remover;
        this.formerNames = formerNames;
        this.hooks = hooks;
        this.senders = senders;
        this.notMoved = notMoved;
        task = run.task();
        ledger = run.ledger();
        pending = new PendingMoves(ledger.database(), task.key());
    }

    void add(Offer offer) {
        Transfer transfer = new Transfer(task, run.policy(), offer, run.control(), DEAF);
        formerNames.provenContent(offer.entry()).ifPresent(transfer::hasContent);
        gathered.add(transfer);
        if (gathered.size() == BATCH) {
            launch();
        }
    }

    /** Returns once every file has its outcome, and no request that comes late can move anything. */
    void finish() {
        launch();
        senders.drain();
        if (lastAsked != null) {
            run.target().refuseLateRequests(lastAsked);
        }
    }

    private void launch() {
        if (gathered.isEmpty()) {
            return;
        }
        List<Transfer> batch = List.copyOf(gathered);
        gathered.clear();
        readUnproven(batch);
        List<Pair> pairs = pair(batch);
        List<Pair> claimed = new ArrayList<>();
        ledger.flush();
        ledger.transaction(() -> pairs.stream().filter(this::claim).forEach(claimed::add));
        if (!claimed.isEmpty()) {
            lastAsked = claimed.get(0).transfer().reference();
        }
        senders.execute(() -> send(batch, claimed));
    }

    private void readUnproven(List<Transfer> batch) {
        List<Transfer> unproven =
                batch.stream().filter(transfer -> transfer.checksum() == null).toList();
        for (Transfer transfer : unproven) {
            senders.execute(() -> {
                run.control().checkpoint();
                try {
                    transfer.begin();
                    transfer.readChecksum();
                } catch (Failure reportedWhenItIsSent) {
                    // With no checksum it gets no pair.
                }
            });
        }
        if (!unproven.isEmpty()) {
            senders.drain();
        }
    }

    private List<Pair> pair(List<Transfer> batch) {
        Set<Location> taken = new LinkedHashSet<>();
        List<Pair> pairs = new ArrayList<>();
        for (Transfer transfer : batch) {
            Optional.ofNullable(transfer.checksum())
                    .flatMap(content -> formerNames.take(transfer.entry(), content, taken))
                    .filter(old -> suits(old, transfer.offer()))
                    .ifPresent(old -> {
                        taken.add(old.source());
                        pairs.add(new Pair(transfer, old));
                    });
        }
        Set<Location> gone = gone(List.copyOf(taken));
        return pairs.stream()
                .filter(pair -> gone.contains(pair.old().source()) && scriptsLetGo(pair.old()))
                .toList();
    }

    private boolean suits(Row old, Offer offer) {
        Row.Claim own = offer.oldClaim();
        return task.namespace().rootOf(old.source()).isPresent()
                && filter.excludes(old.lastSeen()).isEmpty()
                // The target does not read what it moves, so a damaged copy would pass for a good one.
                && new Losses(ledger.database(), task.key())
                        .find(old.requireClaim().reference())
                        .isEmpty()
                // A target never widens a mode, so a file that has come out of a closed folder lands anew.
                && !Attributes.isWider(offer.mode(), old.requireClaim().mode())
                && (own == null || own.reference().equals(offer.reference()));
    }

    /** Those of the names that certainly hold no file any more. */
    private Set<Location> gone(List<Location> names) {
        try {
            Map<Location, Entry> present =
                    names.isEmpty() ? Map.of() : task.source().statAll(names);
            return names.stream()
                    .filter(name -> Optional.ofNullable(present.get(name))
                            .filter(entry -> !entry.isFolder())
                            .isEmpty())
                    .collect(Collectors.toSet());
        } catch (Failure reportedWithTheDeletes) {
            return names.size() == 1
                    ? Set.of()
                    : names.stream()
                            .flatMap(name -> gone(List.of(name)).stream())
                            .collect(Collectors.toSet());
        }
    }

    private boolean scriptsLetGo(Row old) {
        try {
            return remover.objectionTo(old).isEmpty();
        } catch (Failure reportedWithTheDeletes) {
            return false;
        }
    }

    private boolean claim(Pair pair) {
        Transfer transfer = pair.transfer();
        Offer offer = transfer.offer();
        if (ledger.rows()
                .owner(offer.reference())
                .filter(owner ->
                        !(owner.task().equals(task.key()) && owner.source().equals(offer.source())))
                .isPresent()) {
            return false;
        }
        transfer.claimed(ledger.claim(offer.entry(), offer.before(), transfer.claim()));
        ledger.doubt(pair.old());
        pending.add(pair.toItem());
        hooks.forEach(hook -> hook.referenceClaimed(transfer));
        hooks.forEach(hook -> hook.claimed(transfer, pair.content()));
        return true;
    }

    private void send(List<Transfer> batch, List<Pair> pairs) {
        Map<Pair, Outcome.Landed> receipts = new HashMap<>();
        Set<Transfer> landed = new LinkedHashSet<>();
        if (!pairs.isEmpty()) {
            run.retryLoop().runEach(pairs, left -> request(left, receipts), ledger, (pair, failure) -> {
                if (failure.isEmpty()) {
                    record(pair, requireNonNull(receipts.get(pair)));
                    landed.add(pair.transfer());
                }
            });
            hooks.forEach(hook -> hook.committed(List.copyOf(landed)));
        }
        batch.stream()
                .filter(transfer -> !landed.contains(transfer))
                .forEach(transfer ->
                        notMoved.add(transfer.offer().source(), transfer.entry().version()));
        List<Offer> offers = batch.stream().map(Transfer::offer).toList();
        hooks.forEach(hook -> hook.finished(offers));
    }

    private List<Optional<Failure>> request(List<Pair> pairs, Map<Pair, Outcome.Landed> receipts) {
        List<Transfer> transfers = pairs.stream().map(Pair::transfer).toList();
        hooks.forEach(hook -> hook.beforeSending(transfers));
        List<Move> moves = pairs.stream()
                .filter(pair -> !pair.transfer().isHeldBack())
                .map(Pair::toMove)
                .toList();
        Iterator<Outcome> answers = moves.isEmpty()
                ? Collections.emptyIterator()
                : run.target().move(moves).iterator();
        List<Optional<Failure>> failures = new ArrayList<>();
        for (Pair pair : pairs) {
            Outcome answer = pair.transfer().isHeldBack() ? null : answers.next();
            if (answer instanceof Outcome.Landed receipt) {
                receipts.put(pair, receipt);
                failures.add(Optional.empty());
            } else {
                failures.add(Optional.of(
                        answer instanceof Outcome.Failed failed
                                ? failed.failure()
                                : Failure.conflict("it is held back")));
            }
        }
        return failures;
    }

    private void record(Pair pair, Outcome.Landed receipt) {
        Transfer transfer = pair.transfer();
        Offer offer = transfer.offer();
        String where = receipt.stored().equals(receipt.reference()) ? "" : ", and is stored in " + receipt.stored();
        ledger.land(
                transfer.claimedRow(),
                offer.seen(),
                transfer.claim().confirmed(receipt.checksum()),
                offer.mode(),
                "its copy was moved from " + pair.old().requireClaim().reference() + where);
        run.reporter().moved(offer.entry(), pair.old().requireClaim().reference(), receipt);
        hooks.forEach(hook -> hook.landed(transfer, receipt));
        remover.renamed(task, run.policy(), pair.old(), offer.source());
        pending.remove(pair.toItem());
    }
}
