package org.longshore.wire;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.wire.http.Listing;

/**
 * Content that a target holds for a reference.
 *
 * @param place {@code current}, {@code versions} or {@code trash}
 * @param until when it stopped being current; null while it is
 * @param checksum null if it cannot be read, or was not asked for
 */
public record Holding(
        String reference,
        String place,
        @Nullable Instant until,
        long size,
        int mode,
        Instant modified,
        @Nullable Checksum checksum) {
    public static final String CURRENT = "current";

    /** One line of a {@link Listing}. */
    public String toText() {
        return String.join(
                " ",
                place,
                Objects.toString(until, ""),
                Long.toString(size),
                Integer.toOctalString(mode),
                modified.toString(),
                Objects.toString(checksum, ""),
                reference);
    }

    public static Holding parse(String text) {
        String[] parts = text.split(" ", 7);
        return new Holding(
                parts[6],
                parts[0],
                parts[1].isEmpty() ? null : Instant.parse(parts[1]),
                Long.parseLong(parts[2]),
                Integer.parseInt(parts[3], 8),
                Instant.parse(parts[4]),
                parts[5].isEmpty() ? null : Checksum.parse(parts[5]));
    }
}
