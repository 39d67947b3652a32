package org.longshore.runtime.status;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.longshore.ledger.Outstanding;
import org.longshore.state.State;
import org.longshore.task.Task;

/**
 * Counting what is outstanding takes long when there is very much of it. Such figures are kept for ten times as long
 * as they took to count, so that those who poll take at most a tenth of the state file's time.
 */
final class TaskFiguresCache {
    private static final long MANY = 10_000;

    private record Kept(TaskFigures figures, Instant until) {}

    private final State state;
    private final Map<String, Kept> kept = new HashMap<>();

    TaskFiguresCache(State state) {
        this.state = state;
    }

    synchronized TaskFigures of(Task task) {
        Instant start = task.now();
        Kept earlier = kept.get(task.key());
        if (earlier != null && start.isBefore(earlier.until())) {
            return earlier.figures();
        }
        TaskFigures figures = TaskFigures.of(task, state);
        if (Stream.of(Outstanding.Kind.values()).mapToLong(figures::count).sum() + figures.lost() > MANY) {
            kept.put(
                    task.key(),
                    new Kept(
                            figures,
                            start.plus(Duration.between(start, task.now()).multipliedBy(10))));
        }
        return figures;
    }
}
