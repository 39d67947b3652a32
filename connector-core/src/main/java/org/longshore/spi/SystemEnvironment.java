package org.longshore.spi;

import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** The real clock, real threads and random ids. */
final class SystemEnvironment implements Environment {
    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public UUID newId() {
        return UUID.randomUUID();
    }

    @Override
    public void sleep(Duration time, Control control) {
        control.sleep(time);
    }

    @Override
    public ExecutorService newPool(String name, int threads) {
        AtomicInteger count = new AtomicInteger();
        return Executors.newFixedThreadPool(threads, work -> {
            Thread thread = new Thread(work, name + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        });
    }
}
