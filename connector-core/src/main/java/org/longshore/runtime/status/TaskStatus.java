package org.longshore.runtime.status;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.longshore.wire.Progress;

/**
 * How one task stands.
 *
 * @param target where it sends its files; empty if it sends none
 * @param lastSuccess the end of its last whole run with no error or, for a target, its last landing
 * @param lastHeld when the deletion guard last held a delete that it still holds
 * @param work what it is doing now in this process
 */
public record TaskStatus(
        String name,
        Phase phase,
        List<String> roots,
        Optional<String> target,
        boolean writable,
        boolean watching,
        Optional<Instant> nextRun,
        Optional<Instant> lastSuccess,
        Optional<Instant> lastHeld,
        SinceStart sinceStart,
        Undone undone,
        Optional<Work> work) {

    public enum Phase {
        RUNNING,
        PAUSED,
        QUEUED,
        FAILING,
        /** The deletion guard holds some of its deletes. */
        HOLDING,
        IDLE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What it has done since the connector started. */
    public record SinceStart(long landed, long bytes, long errors) {}

    /** How many files the latest runs have left failed or waiting, and how many deletes held. */
    public record Undone(long failed, long waiting, long held) {}

    public record Work(String action, String token, Instant started, Progress progress) {}
}
