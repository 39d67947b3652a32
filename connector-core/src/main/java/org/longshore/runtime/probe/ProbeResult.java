package org.longshore.runtime.probe;

import java.util.List;
import java.util.Optional;
import org.longshore.spi.Location;

/**
 * What the probes of one task have found.
 *
 * @param storage why its own storage cannot be used; empty if it can
 * @param lostRoots the roots that are missing or do not answer
 * @param target why its target cannot take files; empty if it can, or if the task sends nothing
 */
public record ProbeResult(Optional<String> storage, List<Location> lostRoots, Optional<String> target) {
    public boolean areUp() {
        return storage.isEmpty() && target.isEmpty();
    }
}
