package org.longshore.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.longshore.cli.log.Logs;
import org.longshore.cli.output.Terminal;
import org.longshore.config.Config;
import org.longshore.config.ConfigException;
import org.longshore.config.Setting;
import org.longshore.runtime.Setup;
import org.longshore.server.AccessSettings;
import org.longshore.spi.Connector;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.spi.Trait;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** A command whose first argument is the config file. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ConfigCommand implements Callable<Integer> {
    /** A {@link Main}, unless another program only lists this command in its help. */
    @ParentCommand
    private Object parent;

    @Parameters(index = "0", paramLabel = "CONFIG", description = "The connector's config file.")
    private Path file;

    abstract Exit run(Setup setup);

    /** For the commands that have something to say of a connector which still serves an earlier, valid config. */
    Exit runWithInvalid(Path config, ConfigException problem) {
        throw problem;
    }

    /** Whether the log also goes to the terminal. Other commands print their own account. */
    boolean showsLog() {
        return false;
    }

    /** A path that the user typed, as a reference. On disk, a relative one starts at the working folder. */
    static String referenceOf(Setup setup, String path) {
        boolean local = setup.tasks().get(0).has(Trait.LOCAL) && !path.matches("(?s)\\w+:/.*");
        if (!local) {
            return path;
        }
        Path absolute = LocalFiles.path(path).toAbsolutePath().normalize();
        String typed = LocalFiles.location(absolute).path();
        // The working folder is a real path, and a root may be a link to it.
        return setup.tasks().stream().anyMatch(task -> task.namespace().holds(typed))
                ? typed
                : setup.tasks().stream()
                        .flatMap(task -> task.locationsOf(List.of(LocalFiles.identity(absolute))).stream())
                        .map(Location::path)
                        .findFirst()
                        .orElse(typed);
    }

    @Override
    public final Integer call() {
        Config config;
        Setup setup;
        try {
            config = Config.read(file);
            setup = setUp(((Main) parent).connector(), config);
        } catch (ConfigException problem) {
            return runWithInvalid(file, problem).code();
        }
        Logs.start(config, showsLog());
        return run(setup).code();
    }

    static List<Setting<?>> declarations(Connector connector) {
        return Setup.declarations(connector, Setting.declaredIn(AccessSettings.class, Logs.class));
    }

    /** Validates the config, and prints its warnings. */
    static Setup setUp(Connector connector, Config config) {
        Setup setup = Setup.of(connector, config, declarations(connector), Logs.files(config));
        setup.warnings().forEach(warning -> Terminal.complain("warning: " + warning));
        return setup;
    }
}
