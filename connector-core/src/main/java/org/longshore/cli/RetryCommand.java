package org.longshore.cli;

import java.util.List;
import java.util.Map;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.connection.Foreground;
import org.longshore.cli.output.ResultOutput;
import org.longshore.cli.output.Terminal;
import org.longshore.config.CommaList;
import org.longshore.runtime.Setup;
import org.longshore.wire.FetchResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "retry",
        description = "Tries failed and parked files, and failed deletes, again now. It makes no other delete.",
        footer = {Main.EXAMPLE, Main.EXAMPLE + " /srv/docs/q1.csv"})
final class RetryCommand extends ConfigCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PATH|TASK",
            description = "One source file, folder or task. By default, all that failed.")
    private String what = "";

    @Override
    Exit run(Setup setup) {
        boolean task = what.isEmpty() || setup.config().tasks().stream().anyMatch(what::equalsIgnoreCase);
        FetchResult result;
        try (Connection connection = Connections.open(setup)) {
            result = Foreground.run(
                    connection,
                    "Retry",
                    task
                            ? Map.of("TaskSections", CommaList.join(List.of(what)))
                            : Map.of("Path", referenceOf(setup, what)));
        }
        ResultOutput.printTrouble(result);
        result.counts().forEach(counts -> Terminal.say(counts.task() + ": " + counts.describe(SyncCommand.FILES)));
        return Exit.of(result);
    }
}
