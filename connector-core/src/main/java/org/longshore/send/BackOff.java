package org.longshore.send;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.longshore.config.Settings;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.Row;

/** When a file that has failed is tried again. */
final class BackOff {
    /** Someone who has just fixed the cause runs sync again at once, so the first failures bring no wait. */
    private static final int FREE_ATTEMPTS = 2;

    private static final Duration LONGEST_DELAY = Duration.ofDays(1);

    private BackOff() {}

    /** An outage uses up no attempt. */
    static Row.Trouble after(Failure failure, int earlierAttempts, Settings task) {
        int attempts = failure.fault() == Fault.UNAVAILABLE ? earlierAttempts : earlierAttempts + 1;
        Duration delay = attempts <= FREE_ATTEMPTS
                ? Duration.ZERO
                : task.get(SyncSettings.RETRY_DELAY).multipliedBy(1L << Math.min(20, attempts - FREE_ATTEMPTS - 1));
        return new Row.Trouble(
                failure.tag() instanceof Row.Cause cause ? cause : Row.Cause.OTHER,
                failure.getMessage(),
                attempts,
                attempts >= task.get(SyncSettings.MAX_ATTEMPTS)
                        ? null
                        : Instant.now().plus(Collections.min(List.of(delay, LONGEST_DELAY))));
    }
}
