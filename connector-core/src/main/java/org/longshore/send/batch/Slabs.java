package org.longshore.send.batch;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.longshore.send.transfer.Transfer;

/**
 * The memory in which a run's batches hold their files. Those live long enough for the collector to copy them, and then
 * to collect the whole heap for them, so the batches pass a few large arrays on to each other.
 */
final class Slabs {
    /** Two of the largest files, each with the spare byte that it is read with. */
    private static final int SIZE = 2 * (Transfer.LARGEST_HELD + 1);

    /** A run of a few tiny files is spared a slab. */
    private static final int WORTH_A_SLAB = 16 * 1024;

    private final Queue<ByteBuffer> spare = new ConcurrentLinkedQueue<>();

    Lease lease() {
        return new Lease();
    }

    /** One batch's room, for one thread. None of it may be used once it is closed. */
    final class Lease implements AutoCloseable {
        private final List<ByteBuffer> slabs = new ArrayList<>();

        ByteBuffer take(int length) {
            if (length < WORTH_A_SLAB) {
                return ByteBuffer.allocate(length);
            }
            ByteBuffer slab = slabs.stream()
                    .filter(used -> used.remaining() >= length)
                    .findFirst()
                    .orElseGet(this::another);
            ByteBuffer room = slab.slice(slab.position(), length);
            slab.position(slab.position() + length);
            return room;
        }

        private ByteBuffer another() {
            ByteBuffer slab = Optional.ofNullable(spare.poll()).orElseGet(() -> ByteBuffer.allocate(SIZE));
            slabs.add(slab.clear());
            return slab;
        }

        @Override
        public void close() {
            spare.addAll(slabs);
            slabs.clear();
        }
    }
}
