package org.longshore.wire;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The figures of a {@code documentcount}. */
public enum Count {
    SEEN,
    ADDED,
    UPDATED,
    DELETED,
    UNCHANGED,
    DEFERRED,
    SKIPPED,
    INSERTED,
    COLLECTED,
    ERRORS,
    BYTES,
    /** Of the added and updated: already at the target, so not written. */
    ADOPTED,
    VERIFIED,
    MISSING,
    ALTERED,
    EXTRA,
    REPAIRED,
    /** Copies that were taken away because their file has landed under its new name. */
    RENAMED,
    /** Old copies that were taken away because a remap has landed their files elsewhere. */
    MOVED,
    /** Files that have left the source, and whose copies stay. */
    ARCHIVED,
    /** Copies that have lost a permission, as their sources have. */
    NARROWED,
    /** Lost copies that verify was told to stop looking for. */
    FORGOTTEN,
    /** Deletes that the guard held. */
    HELD,
    /** Landed files that an edited script would put elsewhere. */
    MISPLACED,
    /** Roots or targets that could not be reached. */
    UNAVAILABLE;

    public static Optional<Count> labelled(String label) {
        return Stream.of(values()).filter(count -> count.label().equals(label)).findFirst();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
