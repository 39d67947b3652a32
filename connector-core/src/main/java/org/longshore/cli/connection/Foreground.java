package org.longshore.cli.connection;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.longshore.cli.output.ProgressLine;
import org.longshore.task.Threads;
import org.longshore.wire.FetchResult;

/** Runs a fetch action while the user watches its progress. Ctrl-C and SIGTERM stop it after the batches in flight. */
public final class Foreground {
    private Foreground() {}

    public static FetchResult run(Connection connection, String action, Map<String, String> parameters) {
        String id = UUID.randomUUID().toString();
        Map<String, String> request = new HashMap<>(parameters);
        request.putAll(Map.of("action", "Fetch", "FetchAction", action, "Sync", "true", "ActionID", id));
        CompletableFuture<FetchResult> result = CompletableFuture.supplyAsync(
                () -> connection.fetch(request),
                work -> Threads.named("command").newThread(work).start());
        CompletableFuture<Boolean> ended = result.handle((value, failure) -> true);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!ended.isDone() && connection.stop(id)) {
                ended.completeOnTimeout(false, 15, TimeUnit.SECONDS).join();
            }
        }));
        try (ProgressLine line = new ProgressLine()) {
            while (!ended.copy()
                    .completeOnTimeout(false, 250, TimeUnit.MILLISECONDS)
                    .join()) {
                connection.progress(id).ifPresent(line::show);
            }
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
