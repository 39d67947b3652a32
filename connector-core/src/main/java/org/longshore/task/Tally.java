package org.longshore.task;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.ImmutableList;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Environment;
import org.longshore.spi.Fault;

/** What a task has done since its connector started, as a source or as a target. */
public final class Tally {
    private static final int MOST_RECENT_ERRORS = 20;

    /** An error of a request that wrote to the task. */
    public record RecentError(Instant time, String message) {}

    private final Queue<RecentError> recentErrors = EvictingQueue.create(MOST_RECENT_ERRORS);
    private final LongAdder landed = new LongAdder();
    private final LongAdder bytes = new LongAdder();
    private final LongAdder deleted = new LongAdder();
    private final AtomicLongArray errors = new AtomicLongArray(Fault.values().length);
    private final Environment environment;
    private volatile @Nullable Instant lastLanding;

    public Tally(Environment environment) {
        this.environment = environment;
    }

    public void addLanded(long written) {
        landed.increment();
        bytes.add(written);
        lastLanding = environment.now();
    }

    public void addDeleted() {
        deleted.increment();
    }

    @SuppressWarnings("EnumOrdinal") // The index is never stored.
    public void addError(Fault fault) {
        errors.incrementAndGet(fault.ordinal());
    }

    /** Counts an error of a receiving task, and keeps its reason for the status. A sender's ledger has its own. */
    public synchronized void addError(Fault fault, String message) {
        addError(fault);
        recentErrors.removeIf(earlier -> earlier.message().equals(message));
        recentErrors.add(new RecentError(environment.now(), message));
    }

    /** Newest first, and each reason once. */
    public synchronized List<RecentError> recentErrors() {
        return ImmutableList.copyOf(recentErrors).reverse();
    }

    public long landed() {
        return landed.sum();
    }

    public long bytes() {
        return bytes.sum();
    }

    public long deleted() {
        return deleted.sum();
    }

    @SuppressWarnings("EnumOrdinal")
    public long errors(Fault fault) {
        return errors.get(fault.ordinal());
    }

    public Optional<Instant> lastLanding() {
        return Optional.ofNullable(lastLanding);
    }
}
