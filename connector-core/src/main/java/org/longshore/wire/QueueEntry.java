package org.longshore.wire;

import java.util.List;
import java.util.Locale;

/**
 * A request in a target's queue, as its sender sees it.
 *
 * @param activity what it is waiting for, or empty text
 * @param error why it failed as a whole, or empty text
 */
public record QueueEntry(Status status, String activity, String error, List<Outcome> outcomes) {
    public enum Status {
        QUEUED,
        PROCESSING,
        PAUSED,
        FINISHED,
        ERROR,
        CANCELLED;

        public String label() {
            return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
        }
    }

    /** A request that never arrived, or that was lost with the target's state. */
    public static QueueEntry unknown() {
        return new QueueEntry(Status.ERROR, "", "it no longer knows the request", List.of());
    }

    public boolean hasEnded() {
        return status == Status.FINISHED || status == Status.ERROR || status == Status.CANCELLED;
    }

    public boolean wasStopped() {
        return status == Status.CANCELLED;
    }

    public String describe() {
        return activity.isEmpty() ? status.label() : activity;
    }
}
