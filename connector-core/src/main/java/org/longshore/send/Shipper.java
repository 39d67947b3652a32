package org.longshore.send;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.longshore.task.Threads;
import org.longshore.wire.Handshake;

/** Sends offers in batches, and keeps several in flight. It blocks when they all are. */
final class Shipper implements AutoCloseable {
    /** Also the most that one batch holds in memory. */
    static final long BATCH_BYTES = 8 << 20;

    private static final int QUEUED_BATCH_SIZE = 20_000;

    private final Run run;

    private final Delivery queued;
    private final Batcher forRequests;
    private final Batcher forEngine;
    private final int lanes;
    private final ExecutorService pool;
    private final Semaphore free;
    private final AtomicReference<@Nullable Throwable> fatal = new AtomicReference<>();

    /** @param queued for batches that are large enough for the target's engine */
    Shipper(Run run, Delivery direct, Delivery queued) {
        this.run = run;
        this.queued = queued;
        Optional<Integer> size = run.task().settings().find(SyncSettings.BATCH_SIZE);
        forRequests = new Batcher(
                size.orElse(run.handshake().batchSize()),
                Math.max(BATCH_BYTES, run.handshake().batchBytes()),
                size.isEmpty() && run.handshake().batchBytes() > 0,
                batch -> launch(direct, batch, 1));
        forEngine = new Batcher(size.orElse(QUEUED_BATCH_SIZE), Long.MAX_VALUE, false, this::queueIfLarge);
        lanes = run.setting(SyncSettings.IN_FLIGHT);
        pool = Executors.newFixedThreadPool(lanes, Threads.named("sender"));
        free = new Semaphore(lanes);
    }

    void ship(Offer offer) {
        (thresholdFor(offer).isPresent() ? forEngine : forRequests).add(offer);
    }

    private Optional<Long> thresholdFor(Offer offer) {
        return run.byPath() && !run.options().dryRun()
                ? run.handshake().engineThreshold(offer.document().reference())
                : Optional.empty();
    }

    private void queueIfLarge(List<Offer> batch) {
        if (batch.stream()
                        .mapToLong(offer -> Handshake.weightOf(offer.entry().size()))
                        .sum()
                >= thresholdFor(batch.get(0)).orElseThrow()) {
            // It takes every lane, since the target runs one task's queued requests one by one.
            launch(queued, batch, lanes);
        } else {
            batch.forEach(forRequests::add);
        }
    }

    /** Sends what has been gathered, without waiting for its receipts. */
    void flush() {
        forEngine.flush();
        forRequests.flush();
    }

    private void launch(Delivery delivery, List<Offer> batch, int width) {
        Threads.acquire(free, width);
        pool.execute(() -> {
            try {
                if (fatal.get() == null) {
                    delivery.deliver(batch);
                }
            } catch (RuntimeException | Error e) {
                fatal.compareAndSet(null, e);
            } finally {
                free.release(width);
            }
        });
        throwIfFatal();
    }

    /** Returns once every offer has an outcome. */
    void drain() {
        flush();
        awaitLanes();
        throwIfFatal();
    }

    private void awaitLanes() {
        free.acquireUninterruptibly(lanes);
        free.release(lanes);
    }

    private void throwIfFatal() {
        Throwable first = fatal.get();
        if (first instanceof Error error) {
            throw error;
        }
        if (first instanceof RuntimeException exception) {
            throw exception;
        }
    }

    @Override
    public void close() {
        awaitLanes();
        pool.shutdown();
    }
}
