package org.longshore.simulation;

import com.google.common.util.concurrent.MoreExecutors;
import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import org.longshore.spi.Control;
import org.longshore.spi.Environment;

/** The sender's or the receiver's machine. It has a clock of its own, one thread, and ids that come from the seed. */
final class Machine implements Environment {
    /** Unwinds the stack of a process that has died. */
    static final class Crash extends Error {
        Crash() {
            super("crashed", null, false, false);
        }
    }

    private final String name;
    private final Timeline timeline;
    private final SplittableRandom ids;
    private Duration skew = Duration.ZERO;
    private boolean crashed;

    Machine(String name, Timeline timeline, SplittableRandom ids) {
        this.name = name;
        this.timeline = timeline;
        this.ids = ids;
    }

    String name() {
        return name;
    }

    void setSkew(Duration skew) {
        this.skew = skew;
    }

    /** From now until {@link #restart}, nothing that the process tries has any effect, not even in a finally block. */
    Crash crash() {
        crashed = true;
        return new Crash();
    }

    boolean hasCrashed() {
        return crashed;
    }

    void requireAlive() {
        if (crashed) {
            throw new Crash();
        }
    }

    void restart() {
        crashed = false;
    }

    @Override
    public Instant now() {
        return timeline.now().plus(skew);
    }

    @Override
    public UUID newId() {
        return new UUID(ids.nextLong(), ids.nextLong());
    }

    @Override
    public void sleep(Duration time, Control control) {
        requireAlive();
        timeline.note(name, "sleeps", time);
        timeline.pass(time);
        control.checkpoint();
    }

    @Override
    public ExecutorService newPool(String name, int threads) {
        return MoreExecutors.newDirectExecutorService();
    }
}
