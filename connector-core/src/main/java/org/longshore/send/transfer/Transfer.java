package org.longshore.send.transfer;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.longshore.ledger.Row;
import org.longshore.plan.Offer;
import org.longshore.plan.Policy;
import org.longshore.plan.SyncSettings;
import org.longshore.spi.BulkInputStream;
import org.longshore.spi.Checksum;
import org.longshore.spi.ChecksumStream;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.task.Task;
import org.longshore.wire.Insert;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;
import org.longshore.wire.Upload;

/** An offer on its way to the target. A small file is read before it is claimed, and a large one as it is sent. */
public final class Transfer {
    /** Why a file is deferred that does not keep still. */
    public static final String STILL_BEING_WRITTEN = "it is still being written";

    public static final String VANISHED = "it vanished during the run";

    public static final int LARGEST_HELD = 1 << 20;

    /** Tags a failure that is no error: the file changed or vanished while it was read, and waits for a later run. */
    public enum Interruption implements Failure.Tag {
        STILL_BEING_WRITTEN
    }

    /** What a transfer needs of the batch that it is in. */
    public interface Listener {
        /** Commits the transfer's claim, which has gained a checksum. */
        void checksumKnown(Transfer transfer);

        void bytesSent(long count);
    }

    private final Task task;
    private final Policy policy;
    private final Offer offer;
    private final Control control;
    private final Listener listener;
    private final boolean byPath;

    private Row.Claim claim;
    private @Nullable Row committed;
    private @Nullable Checksum committedChecksum;

    /** A batch frees its memory only when it ends, so all the attempts of an outage read into the same. */
    private @Nullable ByteBuffer ownRoom;

    private @Nullable ByteBuffer held;
    private @Nullable Checksum checksum;
    private boolean checksumAssumed;
    private @Nullable Failure sourceFailure;
    private @Nullable Failure objection;
    private boolean inDoubt;
    private boolean uploaded;
    private Insert.@Nullable InParts ahead;
    private long inParts;
    private long farthest;
    private long heldBefore = Long.MAX_VALUE;

    public Transfer(Task task, Policy policy, Offer offer, Control control, Listener listener) {
        this.task = task;
        this.policy = policy;
        this.offer = offer;
        this.control = control;
        this.listener = listener;
        byPath = SyncSettings.isByPath(task.settings());
        claim = offer.newClaim();
    }

    public Offer offer() {
        return offer;
    }

    public Entry entry() {
        return offer.entry();
    }

    public String reference() {
        return offer.reference();
    }

    /** The claim, with all content that has been or is about to be sent. */
    public Row.Claim claim() {
        return claim;
    }

    /** Null until the file has been read. */
    public @Nullable Checksum checksum() {
        return checksum;
    }

    public boolean isSmall() {
        return entry().size() <= LARGEST_HELD;
    }

    public boolean isByPath() {
        return byPath;
    }

    /** Notes the row with which the ledger has recorded the claim. */
    public void claimed(Row row) {
        committed = row;
        committedChecksum = checksum;
    }

    /** Whether this or an earlier attempt has recorded the claim. */
    public boolean isClaimed() {
        return committed != null;
    }

    public Row claimedRow() {
        return requireNonNull(committed);
    }

    /** Notes an attempt whose outcome is unknown, so that what it sent may be at the target. */
    public void markInDoubt() {
        inDoubt = true;
    }

    public boolean isInDoubt() {
        return inDoubt;
    }

    boolean mayReplace(Checksum atTarget) {
        return policy.overwrite() || claim.sent().contains(atTarget);
    }

    /** Begins an attempt. It fails if the source knows that the file is still open. */
    public void begin() {
        sourceFailure = null;
        objection = null;
        ahead = null;
        inParts = 0;
        if (task.source().isBeingWritten(offer.source())) {
            throw stillBeingWritten();
        }
    }

    /** For a feature that finds, just before the request, that this file must not be sent in this attempt. */
    public void holdBack(Failure why) {
        objection = why;
    }

    public boolean isHeldBack() {
        return objection != null;
    }

    /** Returns true, or throws what holds the file back. */
    public boolean mayBeSent() {
        if (objection != null) {
            throw objection;
        }
        return true;
    }

    /** Reads a small file for its checksum, and holds its bytes if it is given memory. A file sent by path is always read. */
    public void load(@Nullable IntFunction<ByteBuffer> memory) {
        if (checksum == null && isSmall()) {
            // The spare byte shows a file that is longer than it is said to be.
            int most = (int) entry().size() + 1;
            if (ownRoom == null && memory != null && !byPath) {
                ownRoom = memory.apply(most);
            }
            ByteBuffer room = ownRoom != null ? ownRoom : ByteBuffer.allocate(most);
            int length = whileUnchanged(() -> {
                try (InputStream content = task.source().open(offer.source(), 0)) {
                    return content.readNBytes(room.array(), room.arrayOffset(), most);
                }
            });
            if (length != entry().size()) {
                throw Failure.invalid(
                        "its size is given as " + entry().size() + " bytes, but another number can be read from it");
            }
            held = ownRoom;
            know(Checksum.of(room.slice(0, length)));
        } else if (byPath) {
            readChecksum();
        }
    }

    /** The checksum, for which a large file is read an extra time unless its source knows it. */
    public Checksum readChecksum() {
        return checksum != null
                ? checksum
                : know(whileUnchanged(() -> task.source().checksum(entry())));
    }

    /** For a file whose content is known without reading it, as that of one which has only been renamed. */
    public void hasContent(Checksum content) {
        var unused = know(content);
    }

    /** Makes up a checksum for a file that has not been read, since a dry run does not read one only to count it. */
    Checksum assumeChecksum() {
        checksumAssumed |= checksum == null;
        return checksum != null ? checksum : know(new Checksum(0, entry().size()));
    }

    public boolean isChecksumAssumed() {
        return checksumAssumed;
    }

    /** Notes content that the target has read from this source and landed, whichever version that was. */
    void landedAs(Checksum content) {
        claim = claim.sending(content);
        markInDoubt();
    }

    /** For a file that only the target has read: the receipt's checksum is this version's, if the file is unchanged. */
    public void takeChecksumOf(Outcome.Landed receipt) {
        if (checksum == null) {
            landedAs(receipt.checksum());
            requireUnchanged();
            if (receipt.checksum().length() != entry().size()) {
                throw stillBeingWritten();
            }
            checksum = receipt.checksum();
        }
    }

    /** Throws what went wrong with the source while it was being sent, if anything did. */
    public void requireReadWhole() {
        if (sourceFailure != null) {
            throw sourceFailure;
        }
    }

    /** A target that reads the file itself cannot tell one that has changed from one that it cannot read. */
    public Failure explain(Failure refusal) {
        return byPath ? unlessChanged(refusal) : refusal;
    }

    public boolean wasUploaded() {
        return uploaded;
    }

    /** Shows people that more bytes are on their way ahead, or that the target had them. Any thread may call it. */
    public void sendingAhead(long bytes) {
        listener.bytesSent(bytes);
    }

    /** Notes what the target has as an attempt begins. The least of all attempts is what earlier runs have sent. */
    public void targetHolds(long bytes) {
        heldBefore = Math.min(heldBefore, bytes);
    }

    /** How many of the file's bytes this run has had no need to send, because an earlier one did. */
    public long sentByEarlierRuns() {
        return ahead == null ? 0 : heldBefore;
    }

    /** Notes more bytes of this attempt that need not be sent again. Any thread may call it. */
    public synchronized void progress(long bytes) {
        inParts += bytes;
        farthest = Math.max(farthest, inParts);
    }

    /** The most bytes that have gone ahead in any attempt. */
    public synchronized long farthest() {
        return farthest;
    }

    /** Notes that the target has all the bytes. The request will let it publish them, so the ledger gets their checksum now. */
    public void sentAhead(Insert.InParts parts) {
        ahead = parts;
        commitChecksum(parts.whole());
    }

    private Checksum commitChecksum(Checksum found) {
        know(found);
        if (!found.equals(committedChecksum)) {
            listener.checksumKnown(this);
        }
        return found;
    }

    public Insert.Terms terms(Origin origin) {
        return new Insert.Terms(
                claim.sent(),
                policy.overwrite(),
                policy.takesSources(),
                offer.mode(),
                entry().modified(),
                false,
                origin,
                offer.source().path());
    }

    Upload upload(Origin origin) {
        uploaded = true;
        if (ahead != null) {
            return new Upload(offer.document(), terms(origin), new Upload.InParts(ahead));
        }
        return new Upload(
                offer.document(),
                terms(origin),
                byPath
                        ? new Upload.AtPath(
                                new Insert.ByPath(task.reference(offer.source()), false, checksum, entry().size()))
                        : held != null ? new HeldBytes(held) : new StreamedBytes());
    }

    private Checksum know(Checksum found) {
        checksum = found;
        claim = claim.sending(found);
        return found;
    }

    private <T> T whileUnchanged(IOSupplier<T> reading) {
        T result = fromSource(reading);
        requireUnchanged();
        return result;
    }

    public void requireUnchanged() {
        if (!task.source().isUnchanged(entry())) {
            throw changedOrGone();
        }
    }

    private <T> T fromSource(IOSupplier<T> reading) {
        try {
            return reading.get();
        } catch (IOException e) {
            throw unlessChanged(Failure.of("read " + task.reference(offer.source()), e));
        } catch (Failure failure) {
            throw unlessChanged(failure);
        }
    }

    /** The failure of a read, unless the file has changed, which is no error. */
    public Failure unlessChanged(Failure failure) {
        return task.source().isUnchanged(entry()) ? failure : changedOrGone();
    }

    private Failure changedOrGone() {
        try {
            return task.source().stat(offer.source()).isPresent()
                    ? stillBeingWritten()
                    : Failure.conflict(VANISHED).tagged(Interruption.STILL_BEING_WRITTEN);
        } catch (Failure asInAHalfWrittenBundle) {
            return stillBeingWritten();
        }
    }

    public static Failure stillBeingWritten() {
        return Failure.conflict(STILL_BEING_WRITTEN).tagged(Interruption.STILL_BEING_WRITTEN);
    }

    private final class HeldBytes implements Upload.Bytes {
        private final ByteBuffer bytes;

        HeldBytes(ByteBuffer bytes) {
            this.bytes = bytes;
        }

        @Override
        public long size() {
            return entry().size();
        }

        @Override
        public InputStream open() {
            task.throttle().pass(size(), control);
            listener.bytesSent(size());
            return new ByteArrayInputStream(bytes.array(), bytes.arrayOffset(), (int) size());
        }

        @Override
        public Checksum confirm() {
            return requireNonNull(checksum);
        }
    }

    /** Reads the source as the transport asks for bytes, and gives up if the file outgrows the size that was listed. */
    private final class StreamedBytes extends BulkInputStream implements Upload.Bytes {
        private final ChecksumStream seen = new ChecksumStream(OutputStream.nullOutputStream());
        private InputStream content = InputStream.nullInputStream();

        @Override
        public long size() {
            return entry().size();
        }

        @Override
        public InputStream open() {
            content = remembering(() ->
                    fromSource(() -> task.throttle().slow(task.source().open(offer.source(), 0), control)));
            return this;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            return remembering(() -> fromSource(() -> {
                int count = content.read(buffer, offset, length);
                if (count > 0) {
                    seen.write(buffer, offset, count);
                    if (seen.checksum().length() > size()) {
                        throw stillBeingWritten();
                    }
                    listener.bytesSent(count);
                }
                return count;
            }));
        }

        /** The answer lets the target publish the file, so the ledger must have the checksum first. */
        @Override
        public Checksum confirm() {
            return remembering(() -> {
                requireUnchanged();
                return commitChecksum(seen.checksum());
            });
        }

        @Override
        public void close() {
            IOUtils.closeQuietly(content);
        }

        /** The target can only say that the sender gave up, so the real reason is kept here. */
        private <T> T remembering(Supplier<T> step) {
            try {
                return step.get();
            } catch (Failure failure) {
                sourceFailure = failure;
                throw failure;
            }
        }
    }
}
