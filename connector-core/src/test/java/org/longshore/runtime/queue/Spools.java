package org.longshore.runtime.queue;

import java.nio.file.Path;
import org.longshore.state.State;

/** A spool without a connector around it. */
public final class Spools {
    private Spools() {}

    public static Spool in(Path stateFolder) {
        return new Spool(State.tryOpen(stateFolder).orElseThrow(), Long.MAX_VALUE);
    }
}
