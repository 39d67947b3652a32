package org.longshore.cli;

import java.util.List;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.output.Terminal;
import org.longshore.runtime.Setup;
import org.longshore.runtime.status.FailedFile;
import org.longshore.task.Task;
import picocli.CommandLine.Command;

@Command(
        name = "failed",
        description = "Lists failed and parked files, with their reasons. Exits with 1 if there are any.",
        footer = {Main.EXAMPLE})
final class FailedCommand extends ConfigCommand {
    @Override
    Exit run(Setup setup) {
        long count = 0;
        try (Connection connection = Connections.openToRead(setup)) {
            for (Task task : setup.tasks()) {
                List<FailedFile> page = connection.failed(task, "");
                while (!page.isEmpty()) {
                    page.forEach(file ->
                            Terminal.say(file.reference() + ": " + file.message() + " (" + file.outlook() + ")"));
                    count += page.size();
                    page = connection.failed(task, page.get(page.size() - 1).path());
                }
            }
        }
        if (count == 0) {
            Terminal.complain("no file has failed; status shows any trouble of a whole task");
        }
        return count == 0 ? Exit.DONE : Exit.FAILURES;
    }
}
