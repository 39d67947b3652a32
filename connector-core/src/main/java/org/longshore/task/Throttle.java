package org.longshore.task;

import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import org.apache.commons.io.input.ProxyInputStream;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Type;
import org.longshore.spi.Control;
import org.longshore.spi.Environment;

/** Holds all of a task's threads, together, to a number of bytes a second. */
public final class Throttle {
    public static final Setting<Long> RATE = Setting.of(
            Scope.TASK,
            "MaxBytesPerSecond",
            Type.BYTES,
            "0",
            "The most that the task sends, or takes in, each second. 0 means no limit.");

    /** Time spent reading and writing counts as waiting, up to this much. Without it, the rate falls short. */
    private static final long SLACK_NANOS = Duration.ofMillis(100).toNanos();

    private final long bytesPerSecond;

    private final Environment environment;
    private final Instant start;

    /** When the booked bytes will have had their time, and when the last were booked, in nanoseconds from the start. */
    private long freeAt;

    private long bookedAt;

    public Throttle(long bytesPerSecond, Environment environment) {
        this.bytesPerSecond = bytesPerSecond;
        this.environment = environment;
        start = environment.now();
    }

    /** Waits until these bytes have had their share of time. */
    public void pass(long bytes, Control control) {

        if (bytesPerSecond > 0 && bytes > 0) {
            environment.sleep(book(bytes), control);
        }
    }

    private synchronized Duration book(long bytes) {
        return book(bytes, Duration.between(start, environment.now()).toNanos());
    }

    /** Books the next free stretch of time, and returns how long from now it ends. */
    synchronized Duration book(long bytes, long nowNanos) {
        // A clock that is put back by an hour must not make the task wait for that hour.
        freeAt -= Math.max(0, bookedAt - nowNanos);
        bookedAt = nowNanos;
        long share = (long) ((double) bytes * 1e9 / (double) bytesPerSecond);
        freeAt = nowNanos + Math.max(-SLACK_NANOS, freeAt - nowNanos) + share;
        return Duration.ofNanos(Math.max(0, freeAt - nowNanos));
    }

    /** The stream also pauses and stops with the control. */
    public InputStream slow(InputStream bytes, Control control) {
        return new ProxyInputStream(bytes) {
            @Override
            protected void afterRead(int count) {
                control.checkpoint();
                pass(count, control);
            }
        };
    }
}
