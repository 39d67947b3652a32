package org.longshore.action;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** The rates of the last ten minutes, over all tasks. */
final class Throughput {
    static final Duration PACE = Duration.ofSeconds(2);
    private static final int MOST = 300;

    private record Totals(Instant time, long files, long bytes) {}

    private final List<Task> tasks;
    private final Deque<Node> samples = new ArrayDeque<>();
    private Totals last;

    Throughput(List<Task> tasks) {
        this.tasks = tasks;
        last = totals();
    }

    // Bytes count as they pass, so that one large file is a steady line and not a spike at its end.
    private Totals totals() {
        return new Totals(
                Instant.now(),
                tasks.stream().mapToLong(task -> task.tally().landed()).sum(),
                tasks.stream().mapToLong(task -> task.throttle().passed()).sum());
    }

    synchronized void sample() {
        Totals now = totals();
        double seconds = Math.max(1, Duration.between(last.time(), now.time()).toMillis()) / 1000.0;
        samples.add(new Node("sample")
                .with("time", now.time().getEpochSecond())
                .with("files", String.format(Locale.ROOT, "%.1f", (double) (now.files() - last.files()) / seconds))
                .with("bytes", Math.round((double) (now.bytes() - last.bytes()) / seconds)));
        if (samples.size() > MOST) {
            samples.remove();
        }
        last = now;
    }

    synchronized Node toNode() {
        return new Node("throughput").addAll(samples);
    }
}
