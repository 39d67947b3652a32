package org.longshore.plan;

import java.time.Instant;
import org.longshore.ledger.Row;

/** What a run does next with a file that it has found. */
public sealed interface Decision {
    /** Its copy is up to date. */
    record Unchanged() implements Decision {}

    /** Its copy is up to date, and in the right place although the scripts have changed. */
    record Remapped(Row row, Row.Claim claim) implements Decision {}

    /** It has failed, and is parked or not yet due for another attempt. */
    record StillFailed(Row row) implements Decision {}

    /** It has changed a moment ago, so it is looked at again at this time. */
    record Wait(Instant until) implements Decision {}

    /** The scripts must say where it goes, and {@link Planner#place} then decides. */
    record RunScripts() implements Decision {}

    /**
     * It is offered to the features, and then to the target.
     *
     * @param reference where it goes
     * @param mapping the digest of the scripts that chose that reference
     * @param forced whether it is sent even if its content has landed before
     */
    record Send(String reference, String mapping, boolean forced) implements Decision {}
}
