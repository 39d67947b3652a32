package org.longshore.plan;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Field;
import org.longshore.spi.Location;

/**
 * What a caller asks of one run.
 *
 * @param deletes whether deletes are passed on at all
 * @param allowed lets only those deletes pass that were held already at this time; {@link Instant#MAX} lets any pass
 * @param only if not empty, the only files and folders that are looked at
 * @param forced whether to send them even if they are unchanged
 * @param fields are added to every document
 * @param failedDeletes those of {@code only} whose copies an earlier run failed to delete, and this one tries again
 */
public record SyncOptions(
        boolean dryRun,
        boolean deletes,
        @Nullable Instant allowed,
        boolean remap,
        List<Location> only,
        boolean forced,
        List<Field> fields,
        List<Location> failedDeletes) {
    public static final SyncOptions WITHOUT_DELETES = only(List.of());

    public SyncOptions(
            boolean dryRun,
            boolean deletes,
            @Nullable Instant allowed,
            boolean remap,
            List<Location> only,
            boolean forced,
            List<Field> fields) {
        this(dryRun, deletes, allowed, remap, only, forced, fields, List.of());
    }

    public static SyncOptions retry(List<Location> failed, List<Location> failedDeletes) {
        return new SyncOptions(false, false, null, false, failed, false, List.of(), failedDeletes);
    }

    public static SyncOptions only(List<Location> files) {
        return new SyncOptions(false, false, null, false, files, !files.isEmpty(), List.of());
    }

    /** For files that may have changed, or may be gone again. */
    public static SyncOptions changed(List<Location> files) {
        return new SyncOptions(false, false, null, false, files, false, List.of());
    }

    /** Whether the run looks at all of the task's files. */
    public boolean isWhole() {
        return only.isEmpty();
    }

    /** Whether the run is of files that a watch has reported, or that are tried again. */
    public boolean isWatched() {
        return !only.isEmpty() && !forced;
    }
}
