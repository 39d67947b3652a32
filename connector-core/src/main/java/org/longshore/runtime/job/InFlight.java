package org.longshore.runtime.job;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Knows which requests and runs are under way, so that nothing which they use is closed under them. */
@SuppressWarnings("CollectionUndefinedEquality") // Each future is equal only to itself, as is wanted here.
public final class InFlight {
    private final Set<CompletableFuture<Boolean>> unfinished = ConcurrentHashMap.newKeySet();

    /** The work must look up the config that it uses, and not be handed one from before this call. */
    public void run(Runnable work) {
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        unfinished.add(end);
        try {
            work.run();
        } finally {
            unfinished.remove(end);
            end.complete(true);
        }
    }

    /** Completes when all work that is under way now has ended. */
    public CompletableFuture<?> ended() {
        return CompletableFuture.allOf(unfinished.toArray(CompletableFuture<?>[]::new));
    }
}
