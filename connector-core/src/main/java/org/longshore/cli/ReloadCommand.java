package org.longshore.cli;

import java.nio.file.Path;
import org.longshore.cli.connection.ServingConnector;
import org.longshore.cli.output.Terminal;
import org.longshore.config.ConfigException;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.spi.Failure;
import picocli.CommandLine.Command;

@Command(
        name = "reload",
        description =
                "Has the serving connector apply its edited config. Exits with 2 if that is refused, and the earlier config then runs on.",
        footer = {Main.EXAMPLE})
final class ReloadCommand extends ConfigCommand {
    @Override
    Exit run(Setup setup) {
        Path folder = ServiceSettings.stateFolder(setup.config());
        try (ServingConnector connector = ServingConnector.of(folder)
                .orElseThrow(
                        () -> Failure.unavailable(
                                "no connector is serving from the state folder " + folder
                                        + ", so nothing is reloaded. DatastoreDirectory cannot change while serving: if you have edited it, put it back or restart"))) {
            Terminal.say("reloaded: " + connector.reload(setup.config().file()));
            if (!connector.digest().equals(setup.digest())) {
                Terminal.complain("warning: the config's variables have other values here. The connector keeps those"
                        + " that it was started with, until it is restarted");
            }
        }
        return Exit.DONE;
    }

    /** The connector judges the file, since it may have variables that this process lacks, and it notes a refusal. */
    @Override
    Exit runWithInvalid(Path file, ConfigException problem) {
        try (ServingConnector connector = ServingConnector.ofInvalid(file).orElseThrow(() -> problem)) {
            Terminal.say("reloaded: " + connector.reload(file));
        }
        return Exit.DONE;
    }
}
