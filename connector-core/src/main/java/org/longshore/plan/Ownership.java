package org.longshore.plan;

import org.longshore.ledger.Row;
import org.longshore.spi.Entry;

/** What happens when a file wants a reference that another row has a claim on. */
public enum Ownership {
    /** The owner is this very file under its old name. */
    RENAMED,
    /** The owner has left an archive, and IngestOverwrite lets its copy become an earlier version. */
    RETIRED,
    /** The owner's task or root has left the config. Its row goes, and its right to replace is not passed on. */
    ABANDONED,
    /** The owner has left an archive, which keeps its copy. */
    CONFLICT_WITH_ARCHIVED,
    /** Two sources have one reference. */
    CONFLICT;

    /** {@code isConfigured} says whether a root of the owner's task still holds the owner's source. */
    public static Ownership decide(String task, Entry file, Row owner, boolean isConfigured, Policy policy) {
        if (owner.status() != Row.Status.GONE || !owner.task().equals(task) || policy.mirror()) {
            return isConfigured ? CONFLICT : ABANDONED;
        }
        if (owner.seen().inode() != 0 && owner.seen().isSameFileAs(file)) {
            return RENAMED;
        }
        return policy.overwrite() ? RETIRED : CONFLICT_WITH_ARCHIVED;
    }
}
