package org.longshore.send;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.zip.CRC32C;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Document;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.Row;
import org.longshore.wire.Insert;
import org.longshore.wire.Upload;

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

    Upload upload() {
        return new Upload(
                document(),
                terms(),
                run.byPath()
                        ? new Upload.AtPath(new Insert.ByPath(
                                run.task().reference(entry().location()), false, checksum, entry().size()))
                        : new Sending());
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

    void throttleIfByPath() {
        if (run.byPath()) {
            run.task().throttle().pass(entry().size(), run.control());
        }
    }

    /** The target cannot tell a file that changed under it from one that it cannot read. */
    RuntimeException explain(Failure refusal) {
        return run.byPath() ? unlessChanged(refusal) : refusal;
    }

    /** Throws what made the upload give up, if anything did. */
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

    /** One attempt to send the bytes. Trouble with the source gives up this document alone. */
    private final class Sending implements Upload.Bytes {
        private final CRC32C crc = new CRC32C();
        private long length;

        @Override
        public long size() {
            return entry().size();
        }

        @Override
        public InputStream open() {
            if (bytes != null) {
                run.task().throttle().pass(bytes.length, run.control());
                run.report().sent(bytes.length);
                return new ByteArrayInputStream(bytes);
            }
            InputStream content = fromSource(() -> run.store().open(entry().location(), 0));
            return new FilterInputStream(run.task().throttle().slow(content, run.control())) {
                @Override
                public int read(byte[] into, int offset, int most) {
                    int count = fromSource(() -> in.read(into, offset, most));
                    if (count > 0) {
                        crc.update(into, offset, count);
                        length += count;
                        run.report().sent(count);
                    }
                    if (length > size()) {
                        throw giveUp(new StillChanging());
                    }
                    return count;
                }
            };
        }

        @Override
        public Checksum confirm() {
            if (bytes != null) {
                return requireNonNull(checksum);
            }
            if (!fromSource(() -> run.store().isUnchanged(entry()))) {
                throw giveUp(new StillChanging());
            }
            Checksum committed = checksum;
            Checksum sent = know(new Checksum((int) crc.getValue(), length));
            // The checksum lets the target publish, so the ledger must know it first.
            if (!sent.equals(committed) || !isRecorded) {
                try {
                    run.books().transaction(() -> run.claims().sending(Parcel.this));
                } catch (Failure failure) {
                    throw giveUp(failure);
                }
            }
            return sent;
        }

        private <T> T fromSource(IOSupplier<T> step) {
            try {
                return step.get();
            } catch (IOException e) {
                throw giveUp(unlessChanged(Failure.of("read " + run.task().reference(entry().location()), e)));
            } catch (Failure failure) {
                throw giveUp(unlessChanged(failure));
            }
        }

        private Failure giveUp(RuntimeException trouble) {
            sourceTrouble = trouble;
            return Failure.unavailable(String.valueOf(trouble.getMessage()));
        }
    }
}
