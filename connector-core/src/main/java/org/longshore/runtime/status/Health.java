package org.longshore.runtime.status;

import java.util.Map;
import java.util.Optional;

/** For each task by name, in the order of the config: why it is not well, or empty if it is. */
public record Health(Map<String, Optional<String>> tasks) {
    public boolean isUp() {
        return tasks.values().stream().allMatch(Optional::isEmpty);
    }
}
