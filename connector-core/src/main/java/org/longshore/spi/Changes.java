package org.longshore.spi;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** News of what changes in a store's roots. It may miss some, which a scan makes up for. */
public interface Changes extends AutoCloseable {
    /** Waits at most this long for news. A folder stands for everything below it. */
    List<Location> next(Duration longest);

    /** Why a folder that should be watched is not, as of the last {@link #next}. */
    default Optional<String> trouble() {
        return Optional.empty();
    }

    @Override
    void close();
}
