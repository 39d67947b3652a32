package org.longshore.audit.history;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.longshore.spi.Checksum;

/**
 * A part of a file history, oldest first.
 *
 * @param next where the next part starts; empty after the last
 */
public record HistoryPage(List<Line> lines, Optional<String> next) {
    /**
     * One thing that happened to a file.
     *
     * @param event {@code landed}, {@code moved}, {@code deleted} or {@code renamed}
     * @param renamedTo the source's new name, after a rename
     */
    public record Line(
            Instant time,
            String task,
            String event,
            String source,
            String target,
            Checksum checksum,
            Optional<String> renamedTo) {}
}
