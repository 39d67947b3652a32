package org.longshore.cli.output;

import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.longshore.config.Times;
import org.longshore.config.Words;
import org.longshore.wire.Progress;

/** A bar that redraws itself on a terminal. Elsewhere, a plain line when the run starts to wait and twice a minute. */
public final class ProgressLine implements AutoCloseable {
    private static final int BAR = 10;
    private static final int WIDEST = 79;
    private static final String ERASE = "\r\u001b[K";
    private static final Duration PLAIN_PACE = Duration.ofSeconds(30);

    private final boolean terminal = Boolean.getBoolean("longshore.terminal");
    private final Instant started = Instant.now();
    private Instant lastPlain = started;
    private boolean wasWaiting;

    public void show(Progress progress) {
        long done = progress.done();
        long all = progress.total();
        long moved = progress.bytes() + progress.sending();
        boolean known = progress.estimated();
        boolean waiting = progress.isHeldUp();
        double seconds = Math.max(1, Duration.between(started, Instant.now()).toMillis()) / 1000.0;
        double share = known ? share(done, all, moved, progress.totalBytes()) : 0;
        // A count of files tells nothing of the time, since an unchanged one takes almost none.
        String left = share > 0 && progress.totalBytes() > 0
                ? ", " + Times.describe(Duration.ofSeconds((long) (seconds * (1 - share) / share))) + " left"
                : "";
        // Only what has landed counts as done, but that alone would stand at 0 B all through one large file.
        String bytes = size(progress.bytes())
                + (progress.sending() > progress.bytes() ? " + " + size(progress.sending()) + " under way" : "");
        // A rescan and a verify send nothing, and would look stalled at 0 B/s.
        String flow = moved == 0 ? "" : ", " + bytes + ", " + size((long) ((double) moved / seconds)) + "/s";
        String text = progress.isWaiting()
                ? progress.activity()
                : (known ? done + " of " + Words.count(all, "file") : Words.count(done, "file")) + flow + left;
        if (terminal) {
            String line = Terminal.visible(bar(known, share, seconds) + " " + text);
            System.err.print(ERASE + line.substring(0, Math.min(WIDEST, line.length())));
        } else if ((waiting && !wasWaiting) || Instant.now().isAfter(lastPlain.plus(PLAIN_PACE))) {
            Terminal.complain(text);
            lastPlain = Instant.now();
        }
        wasWaiting = waiting;
    }

    // Bytes are the better measure, but only a first run knows how many it will send.
    private static double share(long done, long all, long bytes, long allBytes) {
        return bytes > 0 && allBytes > 0
                ? Math.min(1, (double) bytes / (double) allBytes)
                : (double) done / (double) all;
    }

    // Until there is an estimate of the total, a mark sweeps the bar.
    private static String bar(boolean known, double share, double seconds) {
        int at = known ? (int) (BAR * share) : (int) (seconds * 4) % BAR;
        String fill = known ? "#".repeat(at) : "-".repeat(at) + "#";
        return "[" + fill + "-".repeat(BAR - fill.length()) + "]";
    }

    public static String size(long bytes) {
        int unit = bytes < 1024 ? 0 : (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return unit == 0
                ? bytes + " B"
                : String.format(
                        Locale.ROOT,
                        "%.1f %ciB",
                        (double) bytes / (double) (1L << (10 * unit)),
                        " KMGTPE".charAt(unit));
    }

    @Override
    public void close() {
        if (terminal) {
            System.err.print(ERASE);
        }
    }
}
