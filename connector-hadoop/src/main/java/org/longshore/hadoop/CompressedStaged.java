package org.longshore.hadoop;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.ChecksumStream;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.spi.Location;
import org.longshore.spi.Staged;

/** A new file that is compressed as it is written, in a form that its first bytes decide. */
final class CompressedStaged implements Staged {
    private final HadoopStaged staged;
    private final Function<byte[], Codec> choice;
    private final Publisher publisher;
    private final ByteArrayOutputStream head = new ByteArrayOutputStream(TableFormats.HEAD);
    private final ChecksumStream stored;
    private Codec codec = Codec.NONE;
    private @Nullable ChecksumStream original;

    /** Gives the sealed file the name that its form calls for. */
    @FunctionalInterface
    interface Publisher {
        void publish(Codec codec, Checksum content, Location target, boolean replace);
    }

    CompressedStaged(HadoopStaged staged, Function<byte[], Codec> choice, Publisher publisher) {
        this.staged = staged;
        this.choice = choice;
        this.publisher = publisher;
        stored = new ChecksumStream(new OutputStream() {
            @Override
            public void write(int oneByte) {
                write(new byte[] {(byte) oneByte}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int count) {
                staged.write(bytes, offset, count);
            }
        });
    }

    private ChecksumStream compressor() throws IOException {
        if (original == null) {
            codec = choice.apply(head.toByteArray());
            original = new ChecksumStream(codec.compress(stored));
            head.writeTo(original);
        }
        return original;
    }

    @Override
    public void write(byte[] bytes, int offset, int count) {
        int held = Math.min(count, TableFormats.HEAD - head.size());
        head.write(bytes, offset, held);
        if (held == count) {
            return;
        }
        try {
            compressor().write(bytes, offset + held, count - held);
        } catch (IOException e) {
            throw Failure.of("compress the file", e);
        }
    }

    @Override
    public void seal() {
        try {
            compressor().close();
        } catch (IOException e) {
            throw Failure.of("compress the file", e);
        }
        String checksums = requireNonNull(original).checksum() + " " + stored.checksum();
        staged.seal(codec == Codec.NONE ? List.of() : List.of(new Field(CompressedStore.MARK, checksums)));
    }

    @Override
    public void publish(Location target, boolean replace) {
        publisher.publish(codec, requireNonNull(original).checksum(), target, replace);
    }

    @Override
    public Location storedAt(Location target) {
        return codec.stored(target);
    }

    @Override
    public void abort() {
        staged.abort();
    }
}
