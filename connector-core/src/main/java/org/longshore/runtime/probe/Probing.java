package org.longshore.runtime.probe;

import java.time.Duration;

/** How fresh a caller needs the answer of a probe, and how long it waits for one. */
public record Probing(Duration oldest, Duration patience) {
    /** For callers that poll. They get the latest answer at once, and wait only when there is none from the last seconds. */
    public static final Probing RECENT = new Probing(Duration.ofSeconds(7), Duration.ofSeconds(3));

    /** For {@code /health}, which asks anew. */
    public static final Probing NOW = new Probing(Duration.ZERO, Duration.ofSeconds(3));

    /** For a command, which may first have to start the storage's client. */
    public static final Probing PATIENT = new Probing(Duration.ZERO, Duration.ofSeconds(15));
}
