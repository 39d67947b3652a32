package org.longshore.send.transfer;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Times;
import org.longshore.plan.SyncSettings;
import org.longshore.send.report.RunReporter;
import org.longshore.task.Task;
import org.longshore.wire.Progress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells people, in a run's activity and its log, that it waits. Several batches may, and the run waits while any does. */
public final class Waits {
    private static final Logger LOG = LoggerFactory.getLogger(Waits.class);

    /** Bytes that have flowed for less time may only have filled a buffer. */
    private static final Duration UNDER_WAY = Duration.ofSeconds(1);

    private final Task task;
    private final RunReporter reporter;
    private final Map<Wait, String> reasons = new LinkedHashMap<>();

    Waits(Task task, RunReporter reporter) {
        this.task = task;
        this.reporter = reporter;
    }

    Wait newWait() {
        return new Wait();
    }

    private synchronized void add(Wait wait, String reason) {
        if (reasons.put(wait, reason) == null) {
            Duration timeout = task.settings().get(SyncSettings.RETRY_TIMEOUT);
            LOG.warn("{}: {}; trying again for up to {}", task.key(), reason, Times.describe(timeout));
        }
        reporter.activity(Progress.HELD_UP + reason);
    }

    private synchronized void remove(Wait wait, boolean hasWorked) {
        if (reasons.remove(wait) != null) {
            reporter.activity(reasons.values().stream()
                    .findFirst()
                    .map(reason -> Progress.HELD_UP + reason)
                    .orElse(""));
            if (hasWorked && reasons.isEmpty()) {
                LOG.info("{}: the wait is over", task.key());
            }
        }
    }

    /** One batch's share. */
    public final class Wait {
        private volatile boolean isOn;
        private volatile @Nullable Instant firstBytesOfTry;

        /** Is called before each pause. */
        void begin(String reason) {
            firstBytesOfTry = null;
            isOn = true;
            add(this, reason);
        }

        void end(boolean hasWorked) {
            isOn = false;
            remove(this, hasWorked);
        }

        /** Hears that a try is sending bytes. That of a large file can take hours, in which its batch does not wait. */
        public void sending() {
            if (isOn) {
                Instant since = firstBytesOfTry;
                if (since == null) {
                    firstBytesOfTry = task.now();
                } else if (task.now().isAfter(since.plus(UNDER_WAY))) {
                    end(true);
                }
            }
        }
    }
}
