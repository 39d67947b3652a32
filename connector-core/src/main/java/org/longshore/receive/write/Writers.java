package org.longshore.receive.write;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.longshore.spi.Environment;
import org.longshore.task.Threads;

/** The threads that write small files, with a bound on how many wait in memory for one. */
public final class Writers implements AutoCloseable {
    private final ExecutorService pool;
    private final Semaphore room;

    public Writers(Environment environment, int threads) {
        pool = environment.newPool("writer", threads);
        room = new Semaphore(2 * threads);
    }

    /** Blocks while the writers are behind, which slows the sender in turn. */
    public <T> CompletableFuture<T> submit(Supplier<T> work) {
        Threads.acquire(room, 1);
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return work.get();
                    } finally {
                        room.release();
                    }
                },
                pool);
    }

    @Override
    public void close() {
        pool.shutdown();
    }
}
