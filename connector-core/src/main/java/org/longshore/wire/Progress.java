package org.longshore.wire;

/**
 * How far a running action has come.
 *
 * @param activity what it is waiting for, or empty text while it works
 * @param total at least {@code done}
 * @param estimated whether {@code total} is an estimate of all documents, and not just those seen so far
 * @param totalBytes 0 unless it is known how many bytes there are to send
 */
public record Progress(String activity, long done, long total, boolean estimated, long bytes, long totalBytes) {
    public boolean isWaiting() {
        return !activity.isEmpty();
    }
}
