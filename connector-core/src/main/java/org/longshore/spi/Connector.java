package org.longshore.spi;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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

    /**
     * The schemes that it takes in {@code copy}, {@code SourceUri} and {@code TargetUri}, in lower case. Empty text
     * stands for a plain path. Those find the connector through {@link java.util.ServiceLoader}.
     */
    default List<String> schemes() {
        return List.of();
    }

    /**
     * The settings, as a config would spell them, that make the URI a task's one root. Spellings of one place should
     * give one root, because a ledger is kept by it. Core adds {@code Writable}. This touches no storage.
     *
     * @param task the other settings of that end
     * @throws IllegalArgumentException to say what is wrong with the URI
     */
    default Map<String, String> settingsFor(String uri, Settings task) {
        throw new IllegalArgumentException("the " + name() + " connector takes no URI");
    }

    /** Does what makes a first {@link #open} slow. {@code copy} calls it on another thread, while it reads its settings. */
    default void loadLibraries() {}

    /** Those of its settings that say how files are written. In a task with both ends, they are the target's alone. */
    default List<Setting<?>> writeSettings() {
        return List.of();
    }
}
