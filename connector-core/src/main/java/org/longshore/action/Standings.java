package org.longshore.action;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.longshore.state.Outstanding;
import org.longshore.state.State;
import org.longshore.task.Task;

/** Keeps those who poll from taking more than a tenth of the state file's time, when a task has very much outstanding. */
final class Standings {
    private static final long MANY = 10_000;

    private record Kept(Standing standing, Instant until) {}

    private final State state;
    private final Map<String, Kept> kept = new HashMap<>();

    Standings(State state) {
        this.state = state;
    }

    synchronized Standing of(Task task) {
        Instant start = Instant.now();
        Kept earlier = kept.get(task.key());
        if (earlier != null && start.isBefore(earlier.until())) {
            return earlier.standing();
        }
        Standing standing = Standing.of(task, state);
        if (Stream.of(Outstanding.Kind.values()).mapToLong(standing::count).sum() > MANY) {
            kept.put(
                    task.key(),
                    new Kept(
                            standing,
                            start.plus(Duration.between(start, Instant.now()).multipliedBy(10))));
        }
        return standing;
    }
}
