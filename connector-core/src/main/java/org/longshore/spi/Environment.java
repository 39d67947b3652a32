package org.longshore.spi;

import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.ExecutorService;

/**
 * The clock, the threads and the random ids of a process. The engine takes none of them from the JDK, so a simulation
 * can run it on one thread, in simulated time, from a seed.
 */
public interface Environment {
    @SuppressWarnings("ClassInitializationDeadlock") // With no default method, a subclass does not initialize this.
    Environment SYSTEM = new SystemEnvironment();

    Instant now();

    /** An id that no other call, process or machine gets. */
    UUID newId();

    /** An id as sixteen hex digits, for a name that has to be unique only among those of one connector. */
    static String shortened(UUID id) {
        return HexFormat.of().toHexDigits(id.getMostSignificantBits() ^ id.getLeastSignificantBits());
    }

    /** Waits for this long, and then for as long as the work is paused. It throws if the work is stopped. */
    void sleep(Duration time, Control control);

    /** A pool of named daemon threads, which the caller shuts down. A simulation's pool runs each job at once. */
    ExecutorService newPool(String name, int threads);
}
