package org.longshore.cli;

import java.util.Comparator;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.output.StatusOutput;
import org.longshore.runtime.Setup;
import org.longshore.runtime.status.Trouble;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Shows how each task stands. Exits with 0 only if all are well: 4 if an end is down, 3 if deletes are held, and 1 for other trouble.",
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
        return output.overview().tasks().stream()
                .flatMap(task -> task.troubles().stream())
                .map(trouble -> exitFor(trouble.kind()))
                .max(Comparator.naturalOrder())
                .orElse(Exit.DONE);
    }

    private static Exit exitFor(Trouble.Kind kind) {
        if (kind.isOutage()) {
            return Exit.UNAVAILABLE;
        }
        return kind == Trouble.Kind.HELD ? Exit.HELD : Exit.FAILURES;
    }
}
