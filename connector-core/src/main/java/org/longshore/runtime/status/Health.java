package org.longshore.runtime.status;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The troubles of each task, by its name, in the order of the config.
 *
 * @param refusedReload why the config file is not the one in use, if it is not
 */
public record Health(Map<String, List<Trouble>> tasks, Optional<String> refusedReload) {
    public enum Level {
        UP,
        /** Every end answers, but something needs attention. */
        DEGRADED,
        DOWN
    }

    public Level level() {
        List<Trouble> all = tasks.values().stream().flatMap(List::stream).toList();
        if (all.stream().anyMatch(trouble -> trouble.kind().isOutage())) {
            return Level.DOWN;
        }
        return all.isEmpty() && refusedReload.isEmpty() ? Level.UP : Level.DEGRADED;
    }
}
