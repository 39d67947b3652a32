package org.longshore.spi;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.longshore.config.Setting;
import org.longshore.config.Settings;

/** One kind of storage. It gets every action and command from core. */
public interface Connector {
    /** The word that selects it on the command line. */
    String name();

    List<Setting<?>> settings();

    /**
     * Validates the task's settings, but touches no storage: a connector starts while its storage is down. A connector
     * that can write returns a {@link Store}.
     */
    Source open(Settings task);

    /** For a connector of this machine's disk, the setting that names its roots. A task's Command needs it. */
    default Optional<Setting<List<Path>>> localRoots() {
        return Optional.empty();
    }
}
