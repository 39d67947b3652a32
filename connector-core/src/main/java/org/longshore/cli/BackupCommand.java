package org.longshore.cli;

import java.nio.file.Path;
import org.longshore.cli.output.Terminal;
import org.longshore.runtime.Setup;
import org.longshore.runtime.backup.StateBackup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Saves the ledger and the queue as one private file, whether or not the connector is serving.",
        footer = {Main.EXAMPLE + " /backups/monday.zip"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BackupCommand extends ConfigCommand {
    @Parameters(index = "1", paramLabel = "FILE", description = "The ZIP file to write.")
    private Path backup;

    @Option(names = "--replace", description = "Replace FILE if it exists, once the new backup is whole.")
    private boolean replace;

    @Override
    Exit run(Setup setup) {
        StateBackup.write(setup, backup.toAbsolutePath(), replace);
        Terminal.say("saved the state as " + backup);
        return Exit.DONE;
    }
}
