package org.longshore.feature.remap;

import com.google.gson.Gson;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.longshore.ledger.History;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.plan.Offer;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.report.RunReporter;
import org.longshore.send.transfer.RetryLoop;
import org.longshore.send.transfer.Target;
import org.longshore.send.transfer.Transfer;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Outbox;
import org.longshore.wire.Count;
import org.longshore.wire.Origin;

/**
 * Takes away the copy that a file had before it was moved. A row has one claim, so the old one is saved in the
 * transaction that replaces it, and is used once the new one has its receipt.
 *
 * @param moves a {@link Move} for each old copy that is still there
 */
record OldCopies(boolean isRemap, Outbox moves, Ledger ledger, RunReporter reporter, Target target, RetryLoop retryLoop)
        implements RunHooks {
    private static final int BATCH = 200;

    private record Move(Location source, Row.Claim old) {
        private static final Gson JSON = new Gson();

        String toText() {
            return JSON.toJson(List.of(
                    source.path(), old.reference(), Objects.toString(old.landed(), ""), Checksum.join(old.sent())));
        }

        static Move parse(String text) {
            String[] parts = JSON.fromJson(text, String[].class);
            Checksum landed = parts[2].isEmpty() ? null : Checksum.parse(parts[2]);
            return new Move(
                    new Location(parts[0]), new Row.Claim(parts[1], "", landed, Checksum.parseAll(parts[3]), 0));
        }
    }

    @Override
    public void referenceClaimed(Transfer transfer) {
        Offer offer = transfer.offer();
        Row.Claim old = offer.oldClaim();
        if (isRemap
                && old != null
                && !old.sent().isEmpty()
                && !old.reference().equals(offer.reference())
                && offer.leftBehind().isEmpty()) {
            moves.add(new Move(offer.source(), old).toText());
        }
    }

    @Override
    public void beforeRetryingConflicts() {
        removeAll();
    }

    @Override
    public void afterScan(Offers offers) {
        removeAll();
    }

    private void removeAll() {
        Map<Origin.Keep, List<Move>> batches = new EnumMap<>(Origin.Keep.class);
        moves.forEach(text -> {
            Move move = Move.parse(text);
            plan(move).ifPresent(keep -> {
                List<Move> batch = batches.computeIfAbsent(keep, absent -> new ArrayList<>());
                batch.add(move);
                if (batch.size() == BATCH) {
                    remove(batches.remove(keep), keep);
                }
            });
        });
        batches.forEach((keep, batch) -> remove(batch, keep));
        ledger.flush();
    }

    /** What the target is to do with the old copy, if its time has come. */
    private Optional<Origin.Keep> plan(Move move) {
        Row.Claim old = move.old();
        if (ledger.rows().owner(old.reference()).isPresent()
                || !target.handshake().holds(old.reference())) {
            // The file has gone back to its old claim, or the copy is no longer ours to remove.
            ledger.later(() -> moves.remove(move.toText()));
            return Optional.empty();
        }
        Row row = ledger.find(move.source()).orElse(null);
        Checksum landed =
                row == null || row.claim() == null ? null : row.requireClaim().landed();
        if (landed != null) {
            // Other content than the new copy's is kept as it would be if it were replaced.
            return Optional.of(
                    old.isSettledOn(landed)
                            ? Origin.Keep.TRASH
                            : target.origin().keep());
        }
        if (row == null || row.status() == Row.Status.GONE) {
            // The source left before it had landed again, so the old copy stays.
            ledger.later(() -> {
                Optional.ofNullable(old.landed())
                        .ifPresent(content -> ledger.detach(move.source(), old.reference(), content));
                moves.remove(move.toText());
            });
        }
        return Optional.empty();
    }

    private void remove(List<Move> batch, Origin.Keep keep) {
        retryLoop.runEach(
                batch, some -> target.delete(some.stream().map(Move::old).toList(), keep), ledger, this::record);
    }

    private void record(Move move, Optional<Failure> failure) {
        if (failure.filter(why -> !RetryLoop.holdsOtherContent(why)).isPresent()) {
            reporter.failed(
                    move.source(), failure.get().after("it has landed in its new place, but its old copy stays: "));
            return;
        }
        moves.remove(move.toText());
        if (failure.isEmpty()) {
            ledger.addEvent(
                    move.source(),
                    History.Kind.MOVED,
                    move.old().reference(),
                    move.old().landed(),
                    "its old copy was taken away");
            reporter.count(Count.MOVED);
        }
    }
}
