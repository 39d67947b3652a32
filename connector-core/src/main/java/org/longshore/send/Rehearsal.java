package org.longshore.send;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.Row;
import org.longshore.wire.Handshake;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;

/** The target of a dry run. It asks the real one what is there, and answers as it would, but changes nothing. */
final class Rehearsal implements Target {
    private final Target real;
    private final Set<String> deleted = ConcurrentHashMap.newKeySet();

    Rehearsal(Target real) {
        this.real = real;
    }

    @Override
    public Handshake handshake() {
        return real.handshake();
    }

    @Override
    public List<Outcome> insert(List<Parcel> parcels) {
        List<Outcome> present = stat(
                parcels.stream().map(parcel -> parcel.document().reference()).toList(),
                parcels.stream().mapToLong(parcel -> parcel.entry().size()).sum(),
                false);
        return IntStream.range(0, parcels.size())
                .mapToObj(i -> predict(parcels.get(i), present.get(i)))
                .toList();
    }

    private Outcome predict(Parcel parcel, Outcome present) {
        String reference = present.reference();
        if (!(present instanceof Outcome.Landed there) || deleted.contains(reference)) {
            return new Outcome.Landed(present.id(), reference, reference, parcel.pretendSent(), false);
        }
        Checksum incoming =
                parcel.entry().size() == there.checksum().length() ? parcel.readChecksum() : parcel.pretendSent();
        boolean same = incoming.equals(there.checksum());
        return same || parcel.terms().overwrite() || parcel.terms().sent().contains(there.checksum())
                ? new Outcome.Landed(present.id(), reference, reference, incoming, same)
                : new Outcome.Failed(
                        present.id(),
                        reference,
                        Fault.CONFLICT,
                        reference + " holds other content, which this sync did not land");
    }

    @Override
    public List<Optional<Failure>> narrow(List<Row.Claim> claims, LongConsumer changed) {
        return Collections.nCopies(claims.size(), Optional.empty());
    }

    @Override
    public List<Optional<Failure>> delete(List<Row.Claim> claims, Origin origin) {
        // Only a rename onto a freed reference needs these, so a sample will do when there are very many.
        claims.stream().limit(Math.max(0, 100_000 - deleted.size())).forEach(claim -> deleted.add(claim.reference()));
        return Collections.nCopies(claims.size(), Optional.empty());
    }

    @Override
    public List<Outcome> stat(List<String> references, long bytes, boolean deep) {
        return real.stat(references, bytes, deep);
    }

    @Override
    public List<Outcome> createEmpty(List<String> references, Origin origin) {
        return references.stream()
                .<Outcome>map(reference -> new Outcome.Landed("", reference, reference, Checksum.EMPTY, false))
                .toList();
    }

    @Override
    public void list(String folder, Consumer<String> files, Consumer<String> problems) {
        real.list(folder, files, problems);
    }

    @Override
    public void close() {
        real.close();
    }
}
