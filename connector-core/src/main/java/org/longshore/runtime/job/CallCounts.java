package org.longshore.runtime.job;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.longshore.task.Task;

/** How often, and when last, each fetch action has run on each task. */
public final class CallCounts {
    public record Use(
            long calls,
            @Nullable Instant lastStart,
            @Nullable Instant lastFinish) {}

    private static final Use NEVER = new Use(0, null, null);

    private final Map<String, Map<String, Use>> byTask = new HashMap<>();

    public synchronized void started(Task task, String action) {
        Use before = uses(task).getOrDefault(action, NEVER);
        uses(task).put(action, new Use(before.calls() + 1, task.now(), before.lastFinish()));
    }

    public synchronized void finished(Task task, String action) {
        uses(task).computeIfPresent(action, (name, use) -> new Use(use.calls(), use.lastStart(), task.now()));
    }

    public synchronized Map<String, Use> of(Task task) {
        return new TreeMap<>(uses(task));
    }

    // Clients discover tasks by their Synchronize entries, so every task has one from the start.
    private Map<String, Use> uses(Task task) {
        return byTask.computeIfAbsent(task.key(), absent -> new HashMap<>(Map.of("Synchronize", NEVER)));
    }
}
