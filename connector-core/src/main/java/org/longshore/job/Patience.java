package org.longshore.job;

import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Control;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;

/**
 * Waits out an outage within a job, where one step that fails costs all the ranges of a large file. The steps share one
 * timeout, which starts again when one of them gets an answer. Any thread may call it.
 */
final class Patience {
    static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final Duration timeout;
    private final Environment environment;
    private final Control control;
    private volatile @Nullable Instant deadline;

    Patience(Duration timeout, Environment environment, Control control) {
        this.timeout = timeout;
        this.environment = environment;
        this.control = control;
    }

    /** Repeats the step for as long as it fails as unavailable, and there is time left. */
    <T> T with(Supplier<T> step) {
        while (true) {
            try {
                T result = step.get();
                deadline = null;
                return result;
            } catch (Failure failure) {
                if (failure.fault() != Fault.UNAVAILABLE) {
                    deadline = null;
                    throw failure;
                }
                if (hasRunOut()) {
                    throw failure;
                }
            }
            environment.sleep(PAUSE, control);
        }
    }

    private boolean hasRunOut() {
        Instant end = deadline;
        if (end == null) {
            deadline = environment.now().plus(timeout);
        }
        return end != null && environment.now().isAfter(end);
    }
}
