package org.longshore.send;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Set;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Document;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.Row;
import org.longshore.wire.Batch;
import org.longshore.wire.Insert;
import org.longshore.wire.Node;

/** An offer on its way. A small file is read before it is claimed; a large one as it is sent. */
public final class Parcel {
    static final int LARGEST_HELD = 1 << 20;

    private final Run run;
    private final Offer offer;
    private byte @Nullable [] bytes;
    private @Nullable Checksum checksum;
    private Row.Claim claim;
    private @Nullable RuntimeException sourceTrouble;
    private boolean inDoubt;
    private @Nullable Fault refusal;
    /** Whether the ledger has the checksum that was known when the parcel was claimed. */
    private boolean isRecorded;

    /** The file changed or vanished while it was read. That is no error. */
    static final class StillChanging extends RuntimeException {
        StillChanging() {
            super("it is still being written", null, false, false);
        }
    }

    Parcel(Run run, Offer offer) {
        this.run = run;
        this.offer = offer;
        Row.Claim old = offer.oldClaim();
        String reference = offer.document().reference();
        claim = old != null && old.reference().equals(reference)
                ? old.under(offer.mapping()).withMode(old.mode() | offer.mode())
                : new Row.Claim(reference, offer.mapping(), null, Set.of(), offer.mode());
    }

    Offer offer() {
        return offer;
    }

    Entry entry() {
        return offer.entry();
    }

    Document document() {
        return offer.document();
    }

    /** The claim with everything that has been, or is about to be, sent. */
    Row.Claim claim() {
        return claim;
    }

    @Nullable
    Checksum checksum() {
        return checksum;
    }

    boolean isByPath() {
        return run.byPath();
    }

    boolean isSmall() {
        return entry().size() <= LARGEST_HELD;
    }

    /** Notes that the claim is being committed. True if it has the checksum. */
    boolean markClaimed() {
        isRecorded = checksum != null;
        return isRecorded;
    }

    /** Notes an attempt whose outcome is unknown, so that what it sent may be at the target. */
    void doubt() {
        inDoubt = true;
    }

    boolean isInDoubt() {
        return inDoubt;
    }

    /** Notes that a request with this parcel failed as a whole. */
    void refused(Failure failure) {
        refusal = failure.fault();
    }

    boolean wasRefusedAs(Failure failure) {
        return refusal == failure.fault();
    }

    Insert.Terms terms() {
        return new Insert.Terms(
                claim.sent(),
                run.setting(SyncSettings.OVERWRITE),
                run.consumesSources(),
                offer.mode(),
                entry().modified(),
                false,
                run.origin(),
                entry().location().path());
    }

    void requireClosed() {
        if (run.store().isBeingWritten(entry().location())) {
            throw new StillChanging();
        }
    }

    /** Reads a small file for its checksum, and holds it if there is room. A file sent by path is always read. */
    void load(boolean hold) {
        sourceTrouble = null;
        if (checksum == null && isSmall()) {
            byte[] all = read(content -> content.readNBytes((int) entry().size() + 1));
            if (all.length != entry().size()) {
                throw Failure.invalid(
                        "its size is given as " + entry().size() + " bytes, but another number can be read from it");
            }
            bytes = hold && !run.byPath() ? all : null;
            know(Checksum.of(all));
        } else if (run.byPath()) {
            readChecksum();
        }
    }

    Node describe(int id) {
        return run.byPath()
                ? Batch.documentAt(
                        id,
                        document(),
                        terms(),
                        new Insert.ByPath(run.task().reference(entry().location()), false, checksum, entry().size()))
                : Batch.document(id, document(), terms());
    }

    /** Notes content that the target has read from this source and landed, whichever version that was. */
    void hasLandedAs(Checksum content) {
        claim = claim.sending(content);
        doubt();
    }

    /** For a file that only the target has read: takes the receipt's checksum, which is of this version if the file is unchanged. */
    void believe(Checksum receipt) {
        if (checksum == null) {
            hasLandedAs(receipt);
            if (receipt.length() != entry().size() || !run.store().isUnchanged(entry())) {
                throw new StillChanging();
            }
            checksum = receipt;
        }
    }

    /** The checksum, for which a large file is read an extra time unless its store knows it. */
    Checksum readChecksum() {
        return checksum != null ? checksum : know(whileStill(() -> run.store().checksum(entry())));
    }

    /** A checksum for a dry run, which does not read a large file only to count it. */
    Checksum pretendSent() {
        return checksum != null ? checksum : know(new Checksum(0, entry().size()));
    }

    private Checksum know(Checksum found) {
        checksum = found;
        claim = claim.sending(found);
        return found;
    }

    /** Writes the bytes and their trailer. Trouble with the source aborts this document alone. */
    void writeTo(Batch batch, int id) throws IOException {
        if (run.byPath()) {
            run.task().throttle().pass(entry().size(), run.control());
            return;
        }
        OutputStream data = batch.data(id);
        Checksum committed = checksum;
        if (bytes != null) {
            run.task().throttle().pass(bytes.length, run.control());
            data.write(bytes);
            run.report().sent(bytes.length);
            batch.trailer(requireNonNull(checksum));
            return;
        }
        try {
            know(read(content ->
                    Checksum.copy(run.task().throttle().slow(content, run.control()), new Wire(data), entry().size())));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (Failure | StillChanging e) {
            sourceTrouble = e;
            batch.abort(String.valueOf(e.getMessage()));
            return;
        }
        // The trailer lets the target publish, so the ledger must know the checksum first.
        if (!requireNonNull(checksum).equals(committed) || !isRecorded) {
            run.books().transaction(() -> run.claims().sending(this));
        }
        batch.trailer(requireNonNull(checksum));
    }

    /** The target cannot tell a file that changed under it from one that it cannot read. */
    RuntimeException explain(Failure refusal) {
        return run.byPath() ? unlessChanged(refusal) : refusal;
    }

    /** Throws what made {@link #writeTo} abort, if anything did. */
    void requireSentWhole() {
        if (sourceTrouble != null) {
            throw sourceTrouble;
        }
    }

    private <T> T read(IOFunction<InputStream, T> reader) {
        return whileStill(() -> {
            try (InputStream content = run.store().open(entry().location(), 0)) {
                return reader.apply(content);
            }
        });
    }

    private <T> T whileStill(IOSupplier<T> reading) {
        T result;
        try {
            result = reading.get();
        } catch (IOException e) {
            throw unlessChanged(Failure.of("read " + run.task().reference(entry().location()), e));
        } catch (Failure failure) {
            throw unlessChanged(failure);
        }
        if (!run.store().isUnchanged(entry())) {
            throw new StillChanging();
        }
        return result;
    }

    private RuntimeException unlessChanged(Failure failure) {
        return run.store().isUnchanged(entry()) ? failure : new StillChanging();
    }

    /** Keeps a broken connection apart from a broken source, and stops with the run or when the file outgrows its size. */
    private final class Wire extends OutputStream {
        private final OutputStream data;
        private long written;

        Wire(OutputStream data) {
            this.data = data;
        }

        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] chunk, int offset, int length) {
            run.control().checkpoint();
            written += length;
            if (written > entry().size()) {
                throw new StillChanging();
            }
            try {
                data.write(chunk, offset, length);
                run.report().sent(length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
