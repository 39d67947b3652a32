package org.longshore.task;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Environment;
import org.longshore.spi.Fault;

/** What a task has done since its connector started, as a source or as a target. */
public final class Tally {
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
