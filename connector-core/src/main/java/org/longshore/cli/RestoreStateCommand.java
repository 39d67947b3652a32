package org.longshore.cli;

import java.nio.file.Path;
import org.longshore.cli.output.Terminal;
import org.longshore.runtime.Setup;
import org.longshore.runtime.backup.StateRestore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore-state",
        description = "Puts a backup in the place of the ledger and the queue. Stop the connector first.",
        footer = {Main.EXAMPLE + " /backups/monday.zip"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RestoreStateCommand extends ConfigCommand {
    @Parameters(index = "1", paramLabel = "FILE", description = "What backup or BackupServer wrote.")
    private Path backup;

    @Option(names = "--force", description = "Take a backup of another state than the one that is in use.")
    private boolean force;

    @Override
    Exit run(Setup setup) {
        Terminal.say(StateRestore.whileStopped(setup, backup.toAbsolutePath(), force));
        return Exit.DONE;
    }
}
