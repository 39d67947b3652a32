package org.longshore.send.transfer;

import java.io.InputStream;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOConsumer;
import org.longshore.ledger.Row;
import org.longshore.ledger.Rows;
import org.longshore.plan.SyncSettings;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Control;
import org.longshore.spi.Conversion;
import org.longshore.spi.Failure;
import org.longshore.task.Document;
import org.longshore.task.Task;
import org.longshore.wire.Handshake;
import org.longshore.wire.Insert;
import org.longshore.wire.Move;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;
import org.longshore.wire.Transport;
import org.longshore.wire.Upload;

/** The real target. It is stamped with the run's number before the run's first change. */
public record LiveTarget(Task task, Transport transport, TargetStamp stamp, Rows rows, Control control)
        implements Target {
    @Override
    public Handshake handshake() {
        return stamp.handshake();
    }

    @Override
    public Origin origin() {
        return stamp.origin();
    }

    @Override
    public List<Outcome> send(List<Transfer> transfers) {
        if (stamp.isBeingAdvanced()) {
            // The run's first batches all wait for the stamp, and each would then need a round trip to connect.
            transport.connectAhead();
        }
        stamp.advance(transfers.get(0).reference());
        // The target reads these itself, so the rate can only be held from one batch to the next.
        transfers.stream()
                .filter(Transfer::isByPath)
                .forEach(transfer -> task.throttle().pass(transfer.entry().size(), control));
        return transport.insert(uploads(transfers));
    }

    @Override
    public List<Outcome> upload(List<Upload> uploads) {
        stamp.advance(uploads.get(0).document().reference());
        return transport.insert(uploads);
    }

    @Override
    public Optional<Transport> forParts(String reference) {
        stamp.advance(reference);
        return Optional.of(transport);
    }

    @Override
    public void discardParts(List<String> versions) {
        transport.discardParts(origin().sender(), versions);
    }

    @Override
    public Optional<Long> queueThreshold(String reference) {
        return SyncSettings.isByPath(task.settings()) ? handshake().engineThreshold(reference) : Optional.empty();
    }

    @Override
    public boolean wasFoundEmpty() {
        return stamp.wasFoundEmpty();
    }

    @Override
    public void refuseLateRequests(String reference) {
        stamp.renew(reference);
    }

    void enqueue(String token, List<Transfer> transfers) {
        stamp.advance(transfers.get(0).reference());
        transport.queue().enqueue(token, uploads(transfers));
    }

    /** Asks a target that converts what it would make of these files, after those of the same dry run. */
    List<Outcome> rehearse(List<Transfer> transfers, String dryRun) {
        return transport.insert(uploads(transfers, origin().keeping(Origin.Keep.NOTHING), dryRun));
    }

    private List<Upload> uploads(List<Transfer> transfers) {
        return uploads(transfers, origin(), "");
    }

    private List<Upload> uploads(List<Transfer> transfers, Origin origin, String dryRun) {
        if (!handshake().converts()) {
            return transfers.stream().map(transfer -> transfer.upload(origin)).toList();
        }
        SourceIds ids = SourceIds.of(task);
        return transfers.stream()
                .map(transfer -> {
                    Upload upload = transfer.upload(origin);
                    // Once a source has been taken away, tomorrow's file of that name is no correction of it.
                    String source = upload.terms().durable()
                            ? ""
                            : ids.idOf(transfer.offer().source());
                    return new Upload(
                            upload.document(), upload.terms().with(new Conversion(source, dryRun)), upload.content());
                })
                .toList();
    }

    @Override
    public List<Outcome> createEmpty(List<String> references) {
        // Such a file vouches for those before it, so none of their requests may take effect after it.
        stamp.renew(references.get(0));
        Insert.Terms terms =
                new Insert.Terms(Set.of(), false, false, Attributes.DEFAULT_MODE, task.now(), false, origin(), "");
        return transport.insert(references.stream()
                .map(reference -> new Upload(new Document(reference, List.of()), terms, Upload.of(new byte[0])))
                .toList());
    }

    @Override
    public List<Optional<Failure>> delete(List<Row.Claim> claims, Origin.Keep keep) {
        stamp.advance(claims.get(0).reference());
        CaseTwins twins = new CaseTwins(
                rows, this, claims.stream().map(Row.Claim::reference).collect(Collectors.toSet()));
        Set<Row.Claim> shared = claims.stream().filter(twins::isShared).collect(Collectors.toSet());
        List<Row.Claim> own =
                claims.stream().filter(claim -> !shared.contains(claim)).toList();
        Iterator<Optional<Failure>> answers = own.isEmpty()
                ? Collections.emptyIterator()
                : transport.delete(copies(own), origin().keeping(keep)).iterator();
        return claims.stream()
                .map(claim -> shared.contains(claim) ? Optional.<Failure>empty() : answers.next())
                .toList();
    }

    @Override
    public List<Outcome> move(List<Move> moves) {
        stamp.advance(moves.get(0).to().reference());
        return transport.move(moves, origin(), false);
    }

    List<Outcome> predictMoves(List<Move> moves) {
        return transport.move(moves, origin(), true);
    }

    @Override
    public Transport.Narrowed narrow(List<Row.Claim> claims) {
        return transport.narrow(copies(claims));
    }

    private static List<Transport.Copy> copies(List<Row.Claim> claims) {
        return claims.stream()
                .map(claim -> new Transport.Copy(claim.reference(), claim.sent(), claim.mode()))
                .toList();
    }

    @Override
    public List<Outcome> stat(List<String> references, long bytes) {
        return transport.stat(references, bytes, false);
    }

    @Override
    public void list(String folder, Consumer<String> files, Consumer<String> problems) {
        transport.list(folder, files, problems);
    }

    @Override
    public void read(String reference, Checksum content, IOConsumer<InputStream> reader) {
        transport.holdings().read(reference, content, task.now(), reader);
    }
}
