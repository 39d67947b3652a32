package org.longshore.scan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;

/** Walks a folder on a thread of its own, a little ahead of the visitor, so that the disk and the ledger work at once. */
public final class ReadAhead implements Scanner.Visitor {
    /** With fewer, the two threads spend a twentieth of a rescan in waking each other. */
    private static final int CHUNK = 500;

    private static final int CHUNKS_AHEAD = 4;
    private static final long POLL_MILLIS = 100;

    private final Scanner.Visitor visitor;
    private final BlockingQueue<List<Runnable>> chunks = new ArrayBlockingQueue<>(CHUNKS_AHEAD);
    private final Control walker = new Control();
    private List<Runnable> chunk = new ArrayList<>();

    private ReadAhead(Scanner.Visitor visitor) {
        this.visitor = visitor;
    }

    /** As {@link Scanner#walk}. The visitor is called on the caller's thread. */
    public static Optional<Failure> walk(
            Scanner scanner, Location folder, Scanner.Visitor visitor, Environment environment, Control control) {
        ReadAhead ahead = new ReadAhead(visitor);
        CompletableFuture<Optional<Failure>> result = new CompletableFuture<>();
        Thread caller = Thread.currentThread();
        AtomicBoolean hasNoThread = new AtomicBoolean();
        ExecutorService pool = environment.newPool("scan", 1);
        pool.execute(() -> {
            if (Thread.currentThread().equals(caller)) {
                hasNoThread.set(true);
            } else {
                ahead.produce(scanner, folder, result);
            }
        });
        pool.shutdown();
        if (hasNoThread.get()) {
            // The pool runs its jobs on this thread, where nothing could get ahead.
            return scanner.walk(folder, visitor);
        }
        try {
            while (!result.isDone()) {
                control.checkpoint();
                requireNonNullElse(ahead.chunks.poll(POLL_MILLIS, TimeUnit.MILLISECONDS), List.<Runnable>of())
                        .forEach(Runnable::run);
            }
            return result.join();
        } catch (InterruptedException e) {
            throw Control.interrupted();
        } finally {
            ahead.walker.stop();
            ahead.chunks.clear();
        }
    }

    /** The result, or whatever went wrong, is the last thing in the queue. */
    private void produce(Scanner scanner, Location folder, CompletableFuture<Optional<Failure>> result) {
        try {
            Optional<Failure> failure = scanner.walk(folder, this);
            chunk.add(() -> result.complete(failure));
        } catch (RuntimeException | Error e) {
            chunk.add(() -> {
                throw e;
            });
        }
        if (!walker.isStopped()) {
            handOver();
        }
    }

    @Override
    public void found(Entry entry) {
        add(() -> visitor.found(entry));
    }

    @Override
    public void unreadable(Location location, Failure failure) {
        add(() -> visitor.unreadable(location, failure));
    }

    @Override
    public void pruned(Location folder) {
        add(() -> visitor.pruned(folder));
    }

    @Override
    public void entered(Entry folder) {
        add(() -> visitor.entered(folder));
    }

    @Override
    public void olderTwinFound(Entry file) {
        add(() -> visitor.olderTwinFound(file));
    }

    private void add(Runnable visit) {
        walker.checkpoint();
        chunk.add(visit);
        if (chunk.size() == CHUNK) {
            handOver();
        }
    }

    private void handOver() {
        try {
            chunks.put(chunk);
        } catch (InterruptedException e) {
            throw Control.interrupted();
        }
        chunk = new ArrayList<>();
    }
}
