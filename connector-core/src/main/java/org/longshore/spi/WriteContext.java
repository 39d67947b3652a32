package org.longshore.spi;

import java.nio.file.Path;
import java.util.function.Consumer;
import org.longshore.config.Settings;

/**
 * What core gives a sink for one request.
 *
 * @param settings the task's settings, with the request's overrides
 * @param scratch a local folder for files that need not outlive this process
 * @param sweepLater hears of a work folder in which an upload has left something that it could not remove
 */
public record WriteContext(
        Settings settings, Environment environment, TemporaryNames names, Path scratch, Consumer<Location> sweepLater) {

    /** For a caller that has no state folder, and so no record of where to sweep. */
    public static WriteContext stateless(Settings settings, Environment environment, String owner) {
        return new WriteContext(
                settings,
                environment,
                new TemporaryNames(owner),
                Path.of(System.getProperty("java.io.tmpdir")),
                folder -> {});
    }
}
