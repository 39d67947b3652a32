package org.longshore.cli;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.connection.ServingConnector;
import org.longshore.cli.output.StatusOutput;
import org.longshore.config.ConfigException;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.runtime.status.Trouble;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description =
                "Shows how each task stands. Exits with 0 only if all are well: 4 if an end is down, 3 if deletes are held, 2 if a reload was refused, and 1 for other trouble.",
        footer = {Main.EXAMPLE, Main.EXAMPLE + " --json"})
final class StatusCommand extends ConfigCommand {
    @Option(names = "--json", description = "Print it as one JSON object.")
    private boolean json;

    @Override
    Exit run(Setup setup) {
        try (Connection connection = Connections.openToRead(setup)) {
            return show(connection, () -> setup.settings().get(ServiceSettings.PORT));
        }
    }

    @Override
    Exit runWithInvalid(Path file, ConfigException problem) {
        try (ServingConnector connector = ServingConnector.ofInvalid(file).orElseThrow(() -> problem)) {
            show(connector.connection(), connector::port);
        }
        throw problem;
    }

    private Exit show(Connection connection, IntSupplier port) {
        StatusOutput output = new StatusOutput(connection.overview(), connection.kept());
        if (json) {
            System.out.println(output.toJson());
        } else {
            output.print(port);
        }
        return Stream.concat(
                        output.overview().refusedReload().map(why -> Exit.USAGE).stream(),
                        output.overview().tasks().stream()
                                .flatMap(task -> task.troubles().stream())
                                .map(trouble -> exitFor(trouble.kind())))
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
