package org.longshore.spi;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Times and fields to set on a file. A null time is left as it is. */
public record Metadata(@Nullable Instant modified, @Nullable Instant accessed, List<Field> fields) {
    public static final Metadata NONE = new Metadata(null, null, List.of());

    public boolean isEmpty() {
        return equals(NONE);
    }
}
