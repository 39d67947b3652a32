package org.longshore.plan;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Settings;
import org.longshore.ledger.Row;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;

/**
 * The settings of a task that its decisions depend on.
 *
 * @param mirror whether a file that leaves the source is deleted at the target; otherwise the task is an archive
 * @param takesSources whether a source is removed or moved once it has landed
 * @param sendsUnchanged whether a file is offered even if the ledger says that it has landed
 * @param overwrite whether content that this task did not land may be replaced
 */
public record Policy(
        boolean mirror,
        boolean takesSources,
        boolean sendsUnchanged,
        boolean overwrite,
        Duration settleTime,
        int maxDeletionPercentage,
        int maxAttempts,
        Duration retryDelay) {
    /** Someone who has just fixed the cause runs sync again at once, so the first failures bring no wait. */
    private static final int FREE_ATTEMPTS = 2;

    private static final Duration LONGEST_DELAY = Duration.ofDays(1);

    public static Policy of(Settings task, boolean takesSources) {
        // A source that is taken away needs a receipt of this run. Its copy is then the only one, so it is never
        // deleted.
        boolean sendsUnchanged = takesSources || !task.get(SyncSettings.KEEP_DATASTORE);
        return new Policy(
                task.get(SyncSettings.DELETES) && !sendsUnchanged,
                takesSources,
                sendsUnchanged,
                task.get(SyncSettings.OVERWRITE),
                task.get(SyncSettings.SETTLE_TIME),
                task.get(SyncSettings.MAX_DELETION),
                task.get(SyncSettings.MAX_ATTEMPTS),
                task.get(SyncSettings.RETRY_DELAY));
    }

    /** When a file that has just failed is tried again, if ever. An outage uses up none of its attempts. */
    public Row.Trouble backOff(Entry file, @Nullable Row before, Failure failure, Instant now) {
        int attempts = Row.attemptsAt(file, before) + (failure.fault() == Fault.UNAVAILABLE ? 0 : 1);
        Duration delay = attempts <= FREE_ATTEMPTS
                ? Duration.ZERO
                : retryDelay.multipliedBy(1L << Math.min(20, attempts - FREE_ATTEMPTS - 1));
        return new Row.Trouble(
                failure.tag() instanceof Row.Cause cause ? cause : Row.Cause.OTHER,
                failure.getMessage(),
                attempts,
                attempts >= maxAttempts ? null : now.plus(Collections.min(List.of(delay, LONGEST_DELAY))));
    }
}
