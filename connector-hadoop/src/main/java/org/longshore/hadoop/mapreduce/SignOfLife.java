package org.longshore.hadoop.mapreduce;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells Hadoop that a map is alive, since one large file can take longer than Hadoop waits for a silent task. It falls
 * silent when no writer uses the processor any more, as on a mount that hangs, so that Hadoop replaces the attempt.
 */
final class SignOfLife implements Runnable {
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Set<Thread> writers = ConcurrentHashMap.newKeySet();
    private final Runnable progress;
    private long lastUsed = -1;

    SignOfLife(Runnable progress) {
        this.progress = progress;
    }

    /** Runs on this thread, which counts as a writer meanwhile. */
    <T> T watching(Callable<T> work) throws Exception {
        writers.add(Thread.currentThread());
        try {
            return work.call();
        } finally {
            writers.remove(Thread.currentThread());
        }
    }

    @Override
    public synchronized void run() {
        long used = writers.stream()
                .mapToLong(writer -> threads.getThreadCpuTime(writer.getId()))
                .sum();
        if (used != lastUsed) {
            progress.run();
        }
        lastUsed = used;
    }
}
