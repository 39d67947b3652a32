package org.longshore.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The true time of a simulated world, and the trace of all that has happened in it. */
final class Timeline {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    /** Its parts are joined only if someone reads the trace. */
    private record Line(long millis, String actor, String verb, Object detail) {
        @Override
        public String toString() {
            return "%11.3f  %-9s %s %s"
                    .formatted(millis / 1000.0, actor, verb, detail)
                    .stripTrailing();
        }
    }

    private final List<Line> lines = new ArrayList<>();
    private long millis;

    /** The milliseconds since the world began. */
    long millis() {
        return millis;
    }

    Instant now() {
        return START.plusMillis(millis);
    }

    void pass(Duration time) {
        millis += Math.max(0, time.toMillis());
    }

    /** Everything that happens takes a millisecond, so no two things happen at once. */
    void note(String actor, String verb, Object detail) {
        lines.add(new Line(++millis, actor, verb, detail));
    }

    String trace() {
        return lines.stream()
                .map(Line::toString)
                .collect(Collectors.joining("\n"))
                .replaceAll(MemoryState.FOLDER_NAME + "[0-9]+", "state");
    }

    /** A file's content as the trace shows it. */
    static String quote(String content) {
        return '"'
                + (content.length() > 200
                        ? content.substring(0, 20) + "[" + content.length() + " bytes]"
                                + content.substring(content.length() - 20)
                        : content)
                + '"';
    }
}
