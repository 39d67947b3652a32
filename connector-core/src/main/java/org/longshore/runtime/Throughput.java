package org.longshore.runtime;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.longshore.spi.Environment;
import org.longshore.task.Task;

/** The rates of the last ten minutes, over all tasks. */
public final class Throughput {
    static final Duration PACE = Duration.ofSeconds(2);
    private static final int MOST = 300;

    /** The rates between this time and the sample before. */
    public record Sample(Instant time, double filesPerSecond, long bytesPerSecond) {}

    private record Totals(Instant time, long files, long bytes) {}

    private List<Task> tasks;
    private final Environment environment;
    private final Deque<Sample> samples = new ArrayDeque<>();
    private Totals last;

    Throughput(List<Task> tasks, Environment environment) {
        this.tasks = tasks;
        this.environment = environment;
        last = totals();
    }

    // Only bytes with a receipt count, because those that are sent to a target that is down arrive nowhere.
    private Totals totals() {
        return new Totals(
                environment.now(),
                tasks.stream().mapToLong(task -> task.tally().landed()).sum(),
                tasks.stream().mapToLong(task -> task.tally().bytes()).sum());
    }

    synchronized void reconfigure(List<Task> edited) {
        tasks = edited;
        last = totals();
    }

    synchronized void sample() {
        Totals now = totals();
        double seconds = Math.max(1, Duration.between(last.time(), now.time()).toMillis()) / 1000.0;
        samples.add(new Sample(
                now.time(),
                (double) (now.files() - last.files()) / seconds,
                Math.round((double) (now.bytes() - last.bytes()) / seconds)));
        if (samples.size() > MOST) {
            samples.remove();
        }
        last = now;
    }

    /** Oldest first. */
    public synchronized List<Sample> samples() {
        return List.copyOf(samples);
    }
}
