package org.longshore.audit.restore;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.longshore.ledger.Landings;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.wire.Holding;
import org.longshore.wire.Holdings;

/** One content of a file that a target holds: its copy, an earlier version, or what the trash has. */
public record HeldContent(String reference, Checksum checksum, Instant ended) {
    /** What was current at the reference at that time. */
    public static HeldContent at(Holdings holdings, String reference, Instant time) {
        List<Holding> found = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        holdings.asOf(
                reference,
                time,
                held -> {
                    if (held.reference().equals(reference)) {
                        found.add(held);
                    }
                },
                problems::add);
        Checksum checksum = found.isEmpty() ? null : found.get(0).checksum();
        if (checksum == null) {
            throw Failure.notFound(
                    problems.isEmpty() ? "nothing is kept of " + reference + " from " + time : problems.get(0));
        }
        return new HeldContent(reference, checksum, time);
    }

    /**
     * The same for a source, or with no time what it last landed with. The sender reads at the target with its own
     * rights, so it gives out only content that this very source has had.
     */
    public static HeldContent ofSource(Holdings holdings, Landings landings, Location source, Optional<Instant> time) {
        Landings.Landing last =
                landings.last(source, null).orElseThrow(() -> Failure.notFound(source.path() + " has never landed"));
        HeldContent content = time.map(then -> at(holdings, last.reference(), then))
                .orElseGet(() -> new HeldContent(last.reference(), last.checksum(), landings.endOf(last)));
        if (!landings.hasLanded(source, content.checksum())) {
            throw Failure.denied("that version of " + last.reference() + " did not come from " + source.path()
                    + "; get it from the target's connector");
        }
        return content;
    }
}
