package org.longshore.wire;

import java.util.Locale;

/** What the history keeps of one run of a task. */
public record RunSummary(Counts counts, Ending ending) {
    public enum Ending {
        FINISHED,
        STOPPED,
        FAILED,
        /** Never stored: it is said of a run with no recorded end that is still under way. */
        RUNNING,
        /** Never stored: it is said of a run with no recorded end whose process has gone. */
        KILLED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
