package org.longshore.tools.demo;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Does the same to many items on several threads, for work that mostly waits on HDFS. */
public final class Parallel {
    private static final int THREADS = 8;

    private Parallel() {}

    public interface Step<T, R> {
        R apply(T item) throws IOException;
    }

    /** The results are in the order of the items. */
    public static <T, R> List<R> map(List<T> items, Step<T, R> step) throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            List<Future<R>> pending = items.stream()
                    .map(item -> threads.submit(() -> step.apply(item)))
                    .toList();
            List<R> results = new ArrayList<>();
            for (Future<R> result : pending) {
                results.add(result.get());
            }
            return results;
        } catch (ExecutionException e) {
            throw new IOException(e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        } finally {
            threads.shutdownNow();
        }
    }
}
