package org.longshore.send.batch;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Settings;
import org.longshore.plan.Offer;
import org.longshore.plan.SyncSettings;
import org.longshore.send.transfer.Target;
import org.longshore.task.Task;
import org.longshore.task.Threads;
import org.longshore.task.Throttle;
import org.longshore.wire.Handshake;

/** Sends offers in batches, and keeps several batches in flight. It blocks while all of its threads are busy. */
public final class SenderPool implements AutoCloseable {
    private static final int QUEUED_BATCH_SIZE = 20_000;

    /** A job has a list entry and a temporary file for each range, and lands no large file before it ends. */
    private static final long QUEUED_BATCH_BYTES = 4L << 40;

    private final Target target;
    private final BatchSender sender;
    private final Batcher direct;
    private final Batcher forQueue;
    private final Window window;
    private final ExecutorService pool;
    private final Semaphore idle;
    private final AtomicReference<@Nullable Throwable> fatal = new AtomicReference<>();

    public SenderPool(Task task, Target target, BatchSender sender) {
        this.target = target;
        this.sender = sender;
        Optional<Integer> size = task.settings().find(SyncSettings.BATCH_SIZE);
        Handshake handshake = target.handshake();
        window = Window.of(task.settings(), handshake);
        direct = new Batcher(
                size.orElse(handshake.batchSize()),
                Math.max(batchBytes(task.settings()), handshake.batchBytes()),
                size.isEmpty() && handshake.batchBytes() > 0,
                batch -> launch(batch, false));
        forQueue = new Batcher(size.orElse(QUEUED_BATCH_SIZE), QUEUED_BATCH_BYTES, false, this::queueIfLarge);
        pool = task.environment().newPool("sender", window.shares());
        idle = new Semaphore(window.shares());
    }

    /** Under a rate limit, the batches in flight take about two seconds together, so that a run's progress shows. */
    private long batchBytes(Settings task) {
        long rate = task.get(Throttle.RATE);
        return rate == 0
                ? BatchSender.MOST_HELD_BYTES
                : Math.min(BatchSender.MOST_HELD_BYTES, 2 * rate / window.batches());
    }

    public void add(Offer offer) {
        (target.queueThreshold(offer.reference()).isPresent() ? forQueue : direct).add(offer);
    }

    private void queueIfLarge(List<Offer> batch) {
        long weight = batch.stream()
                .mapToLong(offer -> Handshake.weightOf(offer.entry().size()))
                .sum();
        if (weight >= target.queueThreshold(batch.get(0).reference()).orElseThrow()) {
            launch(batch, true);
        } else {
            batch.forEach(direct::add);
        }
    }

    /** Sends what has been gathered, without waiting for its receipts. */
    public void flush() {
        forQueue.flush();
        direct.flush();
    }

    private void launch(List<Offer> batch, boolean queued) {
        // A queued batch goes alone, since the target runs one task's queued requests one by one.
        launch(queued ? window.shares() : window.sharesOf(batch), () -> sender.send(batch, queued));
    }

    /** Starts other work in the place of a batch. {@link #drain} waits for it too. */
    public void execute(Runnable work) {
        launch(window.full(), work);
    }

    private void launch(int permits, Runnable work) {
        // A change of a row that was committed after the batch's own would undo them.
        sender.ledger().flush();
        Threads.acquire(idle, permits);
        pool.execute(() -> {
            try {
                if (fatal.get() == null) {
                    work.run();
                }
            } catch (RuntimeException | Error e) {
                fatal.compareAndSet(null, e);
            } finally {
                idle.release(permits);
            }
        });
        throwIfFatal();
    }

    /** Returns once every offer has an outcome. */
    public void drain() {
        flush();
        awaitIdle();
        throwIfFatal();
    }

    private void awaitIdle() {
        idle.acquireUninterruptibly(window.shares());
        idle.release(window.shares());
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
        awaitIdle();
        pool.shutdown();
    }
}
