package org.longshore.ledger;

import java.time.Instant;

/**
 * A run that has not reached its end, and whose work no later run has done. It is recorded when the run starts, so it
 * outlasts a kill.
 *
 * @param whole whether it was a whole sync, whose work only another whole sync does
 */
public record UnfinishedRun(long id, Instant started, boolean whole, Ending ending) {
    public enum Ending {
        /** It is under way, or its process was killed. */
        NONE,
        STOPPED,
        /** Its target did not answer the handshake. */
        NOT_BEGUN,
        FAILED
    }

    public UnfinishedRun endedAs(Ending how) {
        return new UnfinishedRun(id, started, whole, how);
    }

    /** Whether a run that has finished has done this one's work. A watch offers its files again after a failure. */
    public boolean isMadeUpForBy(UnfinishedRun finished, boolean sawEveryRoot) {
        return id == finished.id
                || finished.whole
                || (!whole && (sawEveryRoot || ending == Ending.FAILED || ending == Ending.NOT_BEGUN));
    }

    String toText() {
        return id + " " + started + " " + whole + " " + ending;
    }

    static UnfinishedRun parse(String text) {
        String[] parts = text.split(" ", -1);
        return new UnfinishedRun(
                Long.parseLong(parts[0]),
                Instant.parse(parts[1]),
                Boolean.parseBoolean(parts[2]),
                Ending.valueOf(parts[3]));
    }
}
