package org.longshore.runtime.status;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.longshore.config.Times;
import org.longshore.feature.Features;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.task.Threads;

/** Finds out, within a few seconds, whether every task can reach its own storage, and watches what it should. */
public final class HealthCheck {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Service service;

    /** The latest probe of each task. Callers share it, so a mount that hangs holds one thread and no more. */
    private final Map<String, CompletableFuture<Optional<String>>> probes = new ConcurrentHashMap<>();

    public HealthCheck(Service service) {
        this.service = service;
    }

    public Health run() {
        Optional<String> silent = Optional.of("its storage has not answered in " + Times.describe(PATIENCE));
        Map<String, CompletableFuture<Optional<String>>> answers = new LinkedHashMap<>();
        for (Task task : service.setup().tasks()) {
            answers.put(
                    task.name(),
                    probe(task).copy().completeOnTimeout(silent, PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
        }
        Map<String, Optional<String>> troubles = new LinkedHashMap<>();
        answers.forEach((task, answer) -> troubles.put(task, answer.join()));
        return new Health(troubles);
    }

    private CompletableFuture<Optional<String>> probe(Task task) {
        return requireNonNull(probes.compute(
                task.key(),
                (key, earlier) -> earlier != null && !earlier.isDone()
                        ? earlier
                        : CompletableFuture.supplyAsync(
                                () -> troubleOf(task),
                                work -> Threads.named("health").newThread(work).start())));
    }

    private Optional<String> troubleOf(Task task) {
        try {
            // A target's root is created by its first file, and a Command's by its first run.
            boolean mustExist =
                    (Setup.sends(task) || !task.store().isWritable()) && !Features.ALL.makesSources(task.settings());
            for (Location root : task.namespace().roots()) {
                if (task.store().stat(root).isEmpty() && mustExist) {
                    return Optional.of(task.reference(root) + " does not exist");
                }
            }
            return service.watchers().stream()
                    .filter(watcher -> watcher.task().equals(task))
                    .flatMap(watcher -> watcher.trouble().stream())
                    .findFirst()
                    .or(() -> service.state().database().damage().map(Failure::getMessage));
        } catch (Failure failure) {
            return Optional.of(failure.getMessage());
        }
    }
}
