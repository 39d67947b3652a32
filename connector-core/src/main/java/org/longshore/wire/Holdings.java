package org.longshore.wire;

import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;

/** What a target holds, now and from earlier: the reading side of versions and the trash. */
public interface Holdings {
    /** A file's earlier versions, and what the trash has of it, oldest first. */
    List<Holding> earlier(String reference);

    /**
     * Visits a file, or each file below a folder, as it was at a time.
     *
     * @param at null for the last content of each, deleted or not
     * @param files a file that was modified after the time comes with no checksum, because what it held then is not known
     * @param problems gets a sentence for each file or folder that cannot be read
     */
    void asOf(String reference, @Nullable Instant at, Consumer<Holding> files, Consumer<String> problems);

    /**
     * Reads this content of a file from wherever it is held, which may be the start of a file that has grown since. It
     * fails as not found if it is held nowhere.
     *
     * @param ended about when it stopped being current, which tells where to look first
     */
    void read(String reference, Checksum checksum, Instant ended, IOConsumer<InputStream> reader);

    boolean isReachable();
}
