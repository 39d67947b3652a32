package org.longshore.runtime.status;

import java.util.Locale;

/**
 * One reason why a task is not well. The status, its exit code, the console, the health check and the metrics all go
 * by these, so they agree.
 *
 * @param message a clause for people, such as "3 files have failed"
 */
public record Trouble(Kind kind, String message) {
    /** The gravest comes first, and a task at rest is in the phase of its gravest trouble. */
    public enum Kind {
        /** The task's own roots or its state file cannot be used, or its watch does not work. */
        STORAGE_DOWN(TaskStatus.Phase.DOWN),
        TARGET_DOWN(TaskStatus.Phase.DOWN),
        /** Verify has found copies missing or altered. */
        LOST(TaskStatus.Phase.FAILING),
        FAILING(TaskStatus.Phase.FAILING),
        /** Some of the failing files get no further attempt by themselves. */
        PARKED(TaskStatus.Phase.FAILING),
        HELD(TaskStatus.Phase.HOLDING),
        /** A deadline of ExpectCron has passed, and its file has not landed yet. */
        LATE(TaskStatus.Phase.LATE),
        /** A run was stopped, was killed or failed, and no later run has done its work. */
        UNFINISHED(TaskStatus.Phase.UNFINISHED);

        private final TaskStatus.Phase phase;

        Kind(TaskStatus.Phase phase) {
            this.phase = phase;
        }

        public TaskStatus.Phase phase() {
            return phase;
        }

        public boolean isOutage() {
            return phase == TaskStatus.Phase.DOWN;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
