package org.longshore.action;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.longshore.config.CommaList;
import org.longshore.config.ConfigException;
import org.longshore.spi.Failure;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.xml.XmlReader;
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
            String token = queue.add(Call.of(Map.of(
                    "action",
                    "Fetch",
                    "FetchAction",
                    "Synchronize",
                    "TaskSections",
                    CommaList.join(List.of(task.name())))));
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
        } else if (couldNotBegin(queue.table().result(token))) {
            start(task, pause.multipliedBy(2));
        }
    }

    private static boolean couldNotBegin(String result) {
        return !result.isEmpty()
                && XmlReader.read(result, "a stored result").all("documentcounts", "documentcount").stream()
                        .anyMatch(counts -> counts.attribute(Count.SEEN.label()).equals("0")
                                && !counts.attribute(Count.UNAVAILABLE.label()).isEmpty());
    }
}
