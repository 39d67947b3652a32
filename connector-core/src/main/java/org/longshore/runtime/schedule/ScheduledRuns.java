package org.longshore.runtime.schedule;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.longshore.config.CommaList;
import org.longshore.config.ConfigException;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.runtime.queue.FetchRequest;
import org.longshore.spi.Failure;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Queues a task's scheduled run. One that finds its target or its root away, as after a boot, is queued again for about
 * 40 minutes, or the files would wait until tomorrow.
 */
final class ScheduledRuns {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduledRuns.class);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
    private static final Duration LAST_PAUSE = Duration.ofMinutes(30);

    private final ActionQueue queue;
    private final BiConsumer<Duration, Runnable> timer;
    private final Map<String, String> latestTokens = new ConcurrentHashMap<>();

    ScheduledRuns(ActionQueue queue, BiConsumer<Duration, Runnable> timer) {
        this.queue = queue;
        this.timer = timer;
    }

    /** False if the last run is unfinished, or this one could not be queued. */
    boolean start(Task task) {
        return start(task, FIRST_PAUSE);
    }

    private boolean start(Task task, Duration pause) {
        if (queue.holds("Synchronize", task)) {
            return false;
        }
        try {
            String token = queue.add(synchronize(task));
            latestTokens.put(task.key(), token);
            if (pause.compareTo(LAST_PAUSE) <= 0) {
                timer.accept(pause, () -> lookBack(task, token, pause));
            }
            return true;
        } catch (Failure | ConfigException e) {
            LOG.warn("{}: the scheduled run did not start: {}", task.key(), e.getMessage());
            return false;
        }
    }

    private void lookBack(Task task, String token, Duration pause) {
        if (!token.equals(latestTokens.get(task.key()))) {
            return;
        }
        if (queue.holds("Synchronize", task)) {
            timer.accept(pause, () -> lookBack(task, token, pause));
        } else if (queue.result(token).filter(ScheduledRuns::couldNotBegin).isPresent()) {
            start(task, pause.multipliedBy(2));
        }
    }

    private static boolean couldNotBegin(FetchResult result) {
        return result.counts().stream()
                .anyMatch(counts -> counts.of(Count.SEEN) == 0 && counts.of(Count.UNAVAILABLE) > 0);
    }

    /** The request that a user would send, so that QueueInfo lists and steers a scheduled run like any other. */
    private static FetchRequest synchronize(Task task) {
        String sections = CommaList.join(List.of(task.name()));
        return new FetchRequest(
                Map.of("action", "Fetch", "FetchAction", "Synchronize", "TaskSections", sections), null);
    }
}
