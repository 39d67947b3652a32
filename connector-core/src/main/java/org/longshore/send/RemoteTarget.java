package org.longshore.send;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.longshore.spi.Attributes;
import org.longshore.spi.Document;
import org.longshore.spi.Failure;
import org.longshore.state.Row;
import org.longshore.wire.Handshake;
import org.longshore.wire.Insert;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;
import org.longshore.wire.Transport;
import org.longshore.wire.Upload;

/** A target, reached through a transport. */
final class RemoteTarget implements Target {
    private final Transport transport;
    private Consumer<String> beforeChanging = reference -> {};

    RemoteTarget(Transport transport) {
        this.transport = transport;
    }

    Transport transport() {
        return transport;
    }

    @Override
    public Handshake handshake() {
        return transport.handshake();
    }

    /** The step gets one of the references of each request that changes files, before that is sent. */
    void beforeChanging(Consumer<String> step) {
        beforeChanging = step;
    }

    @Override
    public List<Outcome> insert(List<Parcel> parcels) {
        beforeChanging.accept(parcels.get(0).document().reference());
        parcels.forEach(Parcel::throttleIfByPath);
        return transport.insert(parcels.stream().map(Parcel::upload).toList());
    }

    /** Queues an Insert of files by path, under this token. */
    void enqueue(String token, List<Parcel> parcels) {
        beforeChanging.accept(parcels.get(0).document().reference());
        transport.queue().enqueue(token, parcels.stream().map(Parcel::upload).toList());
    }

    @Override
    public List<Optional<Failure>> delete(List<Row.Claim> claims, Origin origin) {
        beforeChanging.accept(claims.get(0).reference());
        return transport.delete(copies(claims), origin);
    }

    @Override
    public List<Optional<Failure>> narrow(List<Row.Claim> claims, LongConsumer changed) {
        Transport.Narrowed narrowed = transport.narrow(copies(claims));
        changed.accept(narrowed.changed());
        return narrowed.failures();
    }

    private static List<Transport.Copy> copies(List<Row.Claim> claims) {
        return claims.stream().map(claim -> new Transport.Copy(claim.reference(), claim.sent(), claim.mode())).toList();
    }

    @Override
    public List<Outcome> stat(List<String> references, long bytes, boolean deep) {
        return transport.stat(references, bytes, deep);
    }

    @Override
    public List<Outcome> createEmpty(List<String> references, Origin origin) {
        beforeChanging.accept(references.get(0));
        Insert.Terms terms =
                new Insert.Terms(Set.of(), false, false, Attributes.DEFAULT_MODE, Instant.now(), false, origin, "");
        return transport.insert(references.stream()
                .map(reference -> new Upload(new Document(reference, List.of()), terms, Upload.of(new byte[0])))
                .toList());
    }

    @Override
    public void list(String folder, Consumer<String> files, Consumer<String> problems) {
        transport.list(folder, files, problems);
    }

    @Override
    public void close() {
        transport.close();
    }
}
