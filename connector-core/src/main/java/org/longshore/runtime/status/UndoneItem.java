package org.longshore.runtime.status;

import java.time.Instant;
import java.util.Optional;

/**
 * A file, folder or delete that the latest runs have left undone.
 *
 * @param reference empty if the trouble is the whole task's
 * @param path its place in the order of the listing
 * @param deleting whether it is the delete of the file's copy that is undone
 * @param outlook for a failed file, when it is tried again
 */
public record UndoneItem(
        String task,
        Optional<String> reference,
        String path,
        String message,
        boolean deleting,
        Instant since,
        Optional<String> outlook) {}
