package org.longshore.action;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.longshore.config.Times;
import org.longshore.send.CommandSource;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.task.Task;
import org.longshore.task.Threads;

/** Says, within a few seconds, whether every task can reach its own storage, and watches what it should. */
final class HealthAction implements Action {
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final String UP = "UP";

    private final Setup setup;
    private final Database database;
    private final List<Watcher> watchers;
    /** A mount that hangs holds one thread, however often it is asked about. */
    private final Map<String, CompletableFuture<String>> looks = new ConcurrentHashMap<>();

    HealthAction(Setup setup, Database database, List<Watcher> watchers) {
        this.database = database;
        this.setup = setup;
        this.watchers = watchers;
    }

    @Override
    public Spec spec() {
        return Spec.of(
                "Health",
                Spec.Role.QUERY,
                "Answers with HTTP status 200 if every task can reach its storage and every watch works, and 503 if not. It is also at /health.");
    }

    @Override
    public Reply run(Call call) {
        Map<String, CompletableFuture<String>> answers = new LinkedHashMap<>();
        setup.tasks()
                .forEach(task -> answers.put(
                        task.name(),
                        lookAt(task)
                                .copy()
                                .completeOnTimeout(
                                        "its storage has not answered in " + Times.describe(PATIENCE),
                                        PATIENCE.toMillis(),
                                        TimeUnit.MILLISECONDS)));
        JsonObject tasks = new JsonObject();
        answers.forEach((task, answer) -> tasks.addProperty(task, answer.join()));
        boolean up = answers.values().stream().map(CompletableFuture::join).allMatch(UP::equals);
        JsonObject health = new JsonObject();
        health.addProperty("status", up ? UP : "DOWN");
        health.add("tasks", tasks);
        return Reply.Raw.of(up ? 200 : 503, "application/json", (health + "\n").getBytes(UTF_8));
    }

    private CompletableFuture<String> lookAt(Task task) {
        return requireNonNull(looks.compute(
                task.key(),
                (key, earlier) -> earlier != null && !earlier.isDone()
                        ? earlier
                        : CompletableFuture.supplyAsync(
                                () -> verdictOn(task),
                                look -> Threads.named("health").newThread(look).start())));
    }

    private String verdictOn(Task task) {
        try {
            // A target's root is created by its first file, and a Command's by its first run.
            boolean mustExist =
                    (Setup.sends(task) || !task.store().isWritable()) && !CommandSource.isUsedBy(task.settings());
            for (Location root : task.namespace().roots()) {
                if (task.store().stat(root).isEmpty() && mustExist) {
                    return task.reference(root) + " does not exist";
                }
            }
            return watchers.stream()
                    .filter(watcher -> watcher.task().equals(task))
                    .flatMap(watcher -> watcher.trouble().stream())
                    .findFirst()
                    .or(() -> database.damage().map(Failure::getMessage))
                    .orElse(UP);
        } catch (Failure failure) {
            return failure.getMessage();
        }
    }
}
