package org.longshore.plan;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.longshore.ledger.Row;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;

/** Files, rows and policies for the tests of decisions. */
final class Samples {
    static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    static final Location SOURCE = new Location("/in/a.csv");
    static final Checksum ONE = Checksum.of(new byte[] {1, 1, 1});
    static final Checksum TWO = Checksum.of(new byte[] {2, 2, 2});
    static final Row.Claim SETTLED = new Row.Claim("/out/a.csv", "scripts", ONE, Set.of(ONE), 0644);

    static final Policy ARCHIVE = policy(false, false, false);
    static final Policy MIRROR = policy(true, false, false);
    static final Policy CONSUMING = policy(false, true, false);
    static final Policy OVERWRITING = policy(false, false, true);

    private Samples() {}

    private static Policy policy(boolean mirror, boolean takesSources, boolean overwrite) {
        return new Policy(
                mirror, takesSources, takesSources, overwrite, Duration.ofSeconds(2), 50, 5, Duration.ofMinutes(1));
    }

    /** A file that was last changed two days ago. */
    static Entry file(String version) {
        return file(version, NOW.minus(Duration.ofDays(2)), 7);
    }

    static Entry file(String version, Instant changed, long inode) {
        return new Entry(
                SOURCE,
                Entry.Kind.FILE,
                3,
                0644,
                changed,
                changed,
                changed,
                changed,
                version,
                new Entry.Inode(1, inode, 1));
    }

    static Row row(Row.Status status, Row.Claim claim) {
        return Row.of("T", file("v1"), status, claim);
    }
}
