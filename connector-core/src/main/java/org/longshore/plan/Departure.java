package org.longshore.plan;

import org.longshore.ledger.Row;

/** What becomes of a row whose source a scan did not find. */
public enum Departure {
    /** The row stays as it is. */
    NONE,
    /** Nothing of the file is at the target, so the row goes. */
    FORGET,
    /** A mirror deletes the copy, unless the {@link DeletionGuard} holds that. */
    DELETE,
    /** An archive keeps the copy, and the row. */
    ARCHIVE,
    /** The task would have taken the source away itself, so the copy stays as that of a consumed file does. */
    CONSUME;

    /**
     * Decides for the case that the file is certainly gone, which the caller makes sure of.
     *
     * @param isFilteredOut whether the filters, as they are now, leave the file out
     * @param isRootLost whether its root cannot be read. A mirror's guard then holds and counts the delete
     */
    public static Departure decide(Row row, boolean isFilteredOut, boolean isRootLost, Policy policy) {
        Row.Claim claim = row.claim();
        if (claim == null || claim.sent().isEmpty()) {
            return isRootLost ? NONE : FORGET;
        }
        if (isFilteredOut || (row.status() == Row.Status.DROPPED && !row.isDueTo(Row.Cause.FILTER))) {
            return NONE;
        }
        if (policy.mirror()) {
            return DELETE;
        }
        if (isRootLost) {
            return NONE;
        }
        return policy.takesSources() && claim.landed() != null ? CONSUME : ARCHIVE;
    }
}
