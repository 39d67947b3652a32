package org.longshore.receive;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;

/** The bytes of one document. */
sealed interface Content {
    int LARGEST_HELD = 1 << 20;

    /** Small enough to hold, and already checked against what the sender promised. */
    record Held(ByteBuffer bytes) implements Content {}

    /** Checked once they have all passed. */
    record Streamed(InputStream bytes, Check check) implements Content {}

    @FunctionalInterface
    interface Check {
        /** Throws unless this is what the sender meant to send. */
        void accept(Checksum seen) throws IOException;
    }

    static Content of(InputStream bytes, int largestHeld, Check check) throws IOException {
        byte[] head = bytes.readNBytes(largestHeld + 1);
        if (head.length > largestHeld) {
            return new Streamed(new SequenceInputStream(new ByteArrayInputStream(head), bytes), check);
        }
        check.accept(Checksum.of(head));
        return new Held(ByteBuffer.wrap(head));
    }

    static Failure unreceived(IOException e) {
        return new Failure(Fault.UNAVAILABLE, "the document did not arrive whole: " + Failure.reasonOf(e), e);
    }
}
