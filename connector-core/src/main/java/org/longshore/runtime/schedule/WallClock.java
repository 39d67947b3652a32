package org.longshore.runtime.schedule;

import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns times on the clock into moments, so that each comes once however the clocks change. */
final class WallClock {
    private WallClock() {}

    /**
     * The first of the ascending times that is after this moment. One that the clocks skip comes as they jump, and one
     * that they repeat comes the first time.
     */
    static Optional<ZonedDateTime> firstAfter(ZonedDateTime after, Stream<LocalDateTime> times) {
        return times.map(time -> {
                    ZoneOffsetTransition change = after.getZone().getRules().getTransition(time);
                    return change != null && change.isGap()
                            ? change.getInstant().atZone(after.getZone())
                            : time.atZone(after.getZone());
                })
                .filter(after::isBefore)
                .findFirst();
    }
}
