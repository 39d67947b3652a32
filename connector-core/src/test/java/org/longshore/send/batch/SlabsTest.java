package org.longshore.send.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.longshore.send.transfer.Transfer;

class SlabsTest {
    private final Slabs slabs = new Slabs();

    @Test
    void noTwoFilesOfOpenLeasesShareAByte() {
        Random sizes = new Random(1);
        List<ByteBuffer> rooms = new ArrayList<>();
        try (Slabs.Lease earlier = slabs.lease()) {
            earlier.take(100_000);
        }
        try (Slabs.Lease one = slabs.lease();
                Slabs.Lease other = slabs.lease()) {
            for (int file = 0; file < 40; file++) {
                int length =
                        file < 4 ? Transfer.LARGEST_HELD + 1 : 1 + sizes.nextInt(Transfer.LARGEST_HELD >> file % 8);
                ByteBuffer room = (file % 2 == 0 ? one : other).take(length);
                assertThat(room.remaining()).isEqualTo(length);
                Arrays.fill(room.array(), room.arrayOffset(), room.arrayOffset() + length, (byte) file);
                rooms.add(room);
            }

            for (int file = 0; file < rooms.size(); file++) {
                byte[] own = new byte[rooms.get(file).remaining()];
                Arrays.fill(own, (byte) file);
                assertThat(rooms.get(file)).isEqualTo(ByteBuffer.wrap(own));
            }
        }
    }

    @Test
    void aLaterBatchGetsTheMemoryOfOneThatHasEnded() {
        byte[] first;
        try (Slabs.Lease lease = slabs.lease()) {
            first = lease.take(100_000).array();
        }

        try (Slabs.Lease lease = slabs.lease()) {
            assertThat(lease.take(500_000).array()).isSameAs(first);
        }
    }
}
