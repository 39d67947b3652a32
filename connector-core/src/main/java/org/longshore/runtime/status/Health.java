package org.longshore.runtime.status;

import java.util.List;
import java.util.Map;

/** The troubles of each task, by its name, in the order of the config. */
public record Health(Map<String, List<Trouble>> tasks) {
    public enum Level {
        UP,
        /** Every end answers, but some files need attention. */
        DEGRADED,
        DOWN
    }

    public Level level() {
        List<Trouble> all = tasks.values().stream().flatMap(List::stream).toList();
        if (all.stream().anyMatch(trouble -> trouble.kind().isOutage())) {
            return Level.DOWN;
        }
        return all.isEmpty() ? Level.UP : Level.DEGRADED;
    }
}
