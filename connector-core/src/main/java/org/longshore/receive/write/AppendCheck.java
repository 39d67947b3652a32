package org.longshore.receive.write;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.commons.io.output.ProxyOutputStream;
import org.longshore.spi.Checksum;
import org.longshore.spi.ChecksumStream;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Source;

/** Tells whether new content only adds to a file, which then needs no earlier version. */
@FunctionalInterface
interface AppendCheck {
    /** The checksum of the new content's first bytes, if it is known for that length. */
    Optional<Checksum> ofFirst(long length);

    default boolean continues(Source store, Entry old) {
        try {
            return ofFirst(old.size())
                    .filter(start -> start.equals(store.checksum(old)))
                    .isPresent();
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
            return false;
        }
    }

    static AppendCheck of(ByteBuffer bytes) {
        return length ->
                length > bytes.remaining() ? Optional.empty() : Optional.of(Checksum.of(bytes.slice(0, (int) length)));
    }

    /** For content that streams past: notes the checksum at the length that the old file had when it began. */
    final class Watch extends ProxyOutputStream implements AppendCheck {
        private final ChecksumStream start = new ChecksumStream(OutputStream.nullOutputStream());
        private long left;

        Watch(OutputStream to, long oldLength) {
            super(to);
            left = oldLength;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            int counted = (int) Math.min(left, length);
            start.write(bytes, offset, counted);
            left -= counted;
            super.write(bytes, offset, length);
        }

        @Override
        public Optional<Checksum> ofFirst(long length) {
            return Optional.of(start.checksum()).filter(seen -> seen.length() == length);
        }
    }
}
