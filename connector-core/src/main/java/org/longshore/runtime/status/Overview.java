package org.longshore.runtime.status;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.longshore.runtime.Throughput;
import org.longshore.wire.RunSummary;

/**
 * How a connector stands at one moment.
 *
 * @param connector the name of its kind, such as {@code hadoop}
 * @param queued how many queued requests have not started
 * @param paused whether the queue is paused
 * @param refusedReload why the latest reload was refused, if it was
 * @param runs the latest runs of all tasks, newest first
 */
public record Overview(
        String connector,
        String version,
        boolean serving,
        long queued,
        boolean paused,
        Optional<String> refusedReload,
        Instant time,
        List<TaskStatus> tasks,
        List<Run> runs,
        List<Throughput.Sample> throughput) {

    /** One run of a task. It has no duration if it is under way or was killed. */
    public record Run(long id, String task, Instant started, Optional<Duration> duration, RunSummary summary) {}
}
