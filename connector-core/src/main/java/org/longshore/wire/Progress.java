package org.longshore.wire;

/**
 * How far a running action has come.
 *
 * @param activity what it is waiting for, or empty text while it works
 * @param total at least {@code done}
 * @param estimated whether {@code total} counts all documents, and not just those seen so far
 * @param bytes of the files that have landed
 * @param sending bytes of the requests under way, which have no receipt yet and may never get one
 * @param totalBytes 0 unless it is known how many bytes there are to send
 */
public record Progress(
        String activity, long done, long total, boolean estimated, long bytes, long sending, long totalBytes) {
    /** How an activity begins that holds the action up, as an outage does, and is not just its work. */
    public static final String HELD_UP = "Waiting: ";

    public boolean isWaiting() {
        return !activity.isEmpty();
    }

    public boolean isHeldUp() {
        return activity.startsWith(HELD_UP);
    }
}
