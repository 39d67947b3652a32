package org.longshore.cli;

import java.util.List;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.output.StatusOutput;
import org.longshore.runtime.Setup;
import org.longshore.runtime.status.TaskStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Shows how each task stands. Exits with 1 if files are failing, and 3 if deletes are held.",
        footer = {Main.EXAMPLE, Main.EXAMPLE + " --json"})
final class StatusCommand extends ConfigCommand {
    @Option(names = "--json", description = "Print it as one JSON object.")
    private boolean json;

    @Override
    Exit run(Setup setup) {
        StatusOutput output;
        try (Connection connection = Connections.openToRead(setup)) {
            output = new StatusOutput(connection.overview(), connection.kept());
        }
        if (json) {
            System.out.println(output.toJson());
        } else {
            output.print(setup.settings());
        }
        List<TaskStatus> tasks = output.overview().tasks();
        if (tasks.stream().anyMatch(task -> task.undone().held() > 0)) {
            return Exit.HELD;
        }
        return tasks.stream().anyMatch(task -> task.undone().failed() > 0) ? Exit.FAILURES : Exit.DONE;
    }
}
