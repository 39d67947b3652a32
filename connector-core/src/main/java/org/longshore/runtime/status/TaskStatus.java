package org.longshore.runtime.status;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.longshore.task.Tally;
import org.longshore.wire.Progress;

/**
 * How one task stands.
 *
 * @param troubles all that is wrong with it, the gravest first; it is well only if there is nothing
 * @param target where it sends its files; empty if it sends none
 * @param lastSuccess the end of its last run with no error or, for a target, its last landing
 * @param lastHeld when the deletion guard last held a delete that it still holds
 * @param lastFailed when the newest of its outstanding failures began
 * @param work what it is doing now in this process
 */
public record TaskStatus(
        String name,
        Phase phase,
        List<Trouble> troubles,
        List<String> roots,
        Optional<String> target,
        boolean writable,
        boolean watching,
        Optional<Instant> nextRun,
        Optional<Instant> lastSuccess,
        Optional<Instant> lastHeld,
        Optional<Instant> lastFailed,
        SinceStart sinceStart,
        Undone undone,
        Optional<Work> work) {

    public enum Phase {
        RUNNING,
        /** Its run waits for an end that does not answer. */
        WAITING,
        PAUSED,
        QUEUED,
        DOWN,
        FAILING,
        /** The deletion guard holds some of its deletes. */
        HOLDING,
        LATE,
        UNFINISHED,
        IDLE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public boolean has(Trouble.Kind kind) {
        return troubles.stream().anyMatch(trouble -> trouble.kind() == kind);
    }

    /** What it has done since the connector started, with the reasons of the latest errors in what it received. */
    public record SinceStart(long landed, long bytes, long errors, List<Tally.RecentError> recentErrors) {}

    /**
     * What the latest runs have left undone.
     *
     * @param parked how many of the failed get no further attempt by themselves
     * @param allowable how many of the held deletes are in roots that can be read, and so can be allowed
     * @param lost copies that verify has found missing or altered
     */
    public record Undone(long failed, long parked, long waiting, long held, long allowable, long lost) {}

    public record Work(String action, String token, Instant started, Progress progress) {}
}
