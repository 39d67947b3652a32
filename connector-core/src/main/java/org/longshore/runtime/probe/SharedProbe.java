package org.longshore.runtime.probe;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Environment;
import org.longshore.task.Threads;

/** A question that is asked on a thread of its own. Callers share it, so an end that hangs holds one thread and no more. */
final class SharedProbe<T> {
    private static final Duration PACE = Duration.ofSeconds(2);

    private record Answer<T>(T value, Instant time) {}

    private final Environment environment;
    private @Nullable CompletableFuture<T> pending;
    private Instant pendingSince = Instant.MIN;
    private @Nullable Answer<T> latest;

    SharedProbe(Environment environment) {
        this.environment = environment;
    }

    /** The result is {@code silent} if no answer comes in time. */
    synchronized CompletableFuture<T> ask(Supplier<T> question, Probing probing, T silent) {
        Instant now = environment.now();
        Answer<T> known = latest;
        // The age is taken without its sign, so that a clock that is set back keeps no answer alive.
        Duration age = known == null
                ? probing.oldest()
                : Duration.between(known.time(), now).abs();
        if (known != null && age.compareTo(probing.oldest()) < 0) {
            if (age.compareTo(PACE) >= 0) {
                var unused = pendingOrNew(question, now);
            }
            return CompletableFuture.completedFuture(known.value());
        }
        CompletableFuture<T> answer = pendingOrNew(question, now);
        Duration left =
                probing.patience().minus(Duration.between(pendingSince, now).abs());
        return answer.copy().completeOnTimeout(silent, Math.max(0, left.toMillis()), TimeUnit.MILLISECONDS);
    }

    private CompletableFuture<T> pendingOrNew(Supplier<T> question, Instant now) {
        if (pending == null || pending.isDone()) {
            pendingSince = now;
            pending = CompletableFuture.supplyAsync(
                    () -> remember(question.get()),
                    work -> Threads.named("probe").newThread(work).start());
        }
        return pending;
    }

    private synchronized T remember(T value) {
        latest = new Answer<>(value, environment.now());
        return value;
    }
}
