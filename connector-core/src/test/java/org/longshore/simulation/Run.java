package org.longshore.simulation;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/**
 * One command of the sender, as the model knows it. A request that arrives late is judged by the run that made it.
 *
 * @param began the true time at which it began
 * @param settings the task's config at that time
 */
record Run(long began, Map<String, String> settings, Kind kind) {
    enum Kind {
        SYNC,

        /** A dry run, a verify or a restore, which changes neither end. */
        READ_ONLY
    }

    boolean isOn(String setting) {
        return "True".equals(settings.get(setting));
    }

    boolean takesSources() {
        return isOn("DeleteAfterIngest") || settings.containsKey("MoveAfterIngest");
    }

    boolean isMirror() {
        return isOn("IngestEnableDeletes") && !takesSources();
    }

    /** The simulation writes every duration in seconds. */
    long millis(String setting) {
        return 1000 * Long.parseLong(requireNonNull(settings.get(setting)).replace("s", ""));
    }
}
