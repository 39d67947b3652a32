package org.longshore.spi;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.commons.io.input.BoundedInputStream;

/** The CRC32C and length of a file's bytes, written {@code 1a2b3c4d:4096}. */
public record Checksum(int crc32c, long length) {
    public static final Checksum EMPTY = new Checksum(0, 0);
    private static final Pattern TEXT = Pattern.compile("[0-9a-f]{8}:[0-9]{1,18}");
    private static final int BUFFER = 256 * 1024;

    public static Checksum of(byte[] bytes) {
        return of(ByteBuffer.wrap(bytes));
    }

    public static Checksum of(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate());
        return new Checksum((int) crc.getValue(), bytes.remaining());
    }

    /** Copies a stream to its end, and returns the checksum of what passed. */
    public static Checksum copy(InputStream from, OutputStream to) throws IOException {
        return copy(from, to, BUFFER);
    }

    /** The same, for a stream that may be too short to deserve a full buffer. */
    public static Checksum copy(InputStream from, OutputStream to, long expected) throws IOException {
        CRC32C crc = new CRC32C();
        byte[] buffer = new byte[(int) Math.min(BUFFER, expected + 1)];
        long length = 0;
        for (int count; (count = from.readNBytes(buffer, 0, buffer.length)) > 0; length += count) {
            crc.update(buffer, 0, count);
            to.write(buffer, 0, count);
        }
        return new Checksum((int) crc.getValue(), length);
    }

    /** The checksum of a stream's first bytes, or of all if it has no more. */
    public static Checksum ofFirst(long length, InputStream bytes) throws IOException {
        return copy(
                BoundedInputStream.builder()
                        .setInputStream(bytes)
                        .setMaxCount(length)
                        .get(),
                OutputStream.nullOutputStream(),
                length);
    }

    public static Checksum parse(String text) {
        if (!TEXT.matcher(text).matches()) {
            throw Failure.invalid("\"" + text + "\" is not a checksum such as 1a2b3c4d:4096");
        }
        return new Checksum(Integer.parseUnsignedInt(text.substring(0, 8), 16), Long.parseLong(text.substring(9)));
    }

    public static Set<Checksum> parseAll(String text) {
        return text.isEmpty()
                ? Set.of()
                : Stream.of(text.split(",", -1)).map(Checksum::parse).collect(Collectors.toUnmodifiableSet());
    }

    public static String join(Set<Checksum> checksums) {
        return checksums.stream().map(Checksum::toString).sorted().collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(crc32c) + ":" + length;
    }
}
