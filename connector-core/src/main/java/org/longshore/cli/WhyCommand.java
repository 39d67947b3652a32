package org.longshore.cli;

import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.output.Terminal;
import org.longshore.runtime.Setup;
import org.longshore.runtime.status.WhyAnswer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "Says where a file is, or why it is not there.",
        footer = {Main.EXAMPLE + " /srv/docs/q1.csv"})
final class WhyCommand extends ConfigCommand {
    @Parameters(index = "1", paramLabel = "PATH", description = "A source file, or the reference that it landed at.")
    private String path = "";

    @Override
    Exit run(Setup setup) {
        try (Connection connection = Connections.openToRead(setup)) {
            for (WhyAnswer answer : connection.why(referenceOf(setup, path))) {
                answer.lines().forEach(Terminal::say);
                answer.versions().forEach(version -> Terminal.say(version.text()));
                answer.versionsUnknown().ifPresent(Terminal::say);
                answer.events().forEach(event -> Terminal.say("  " + event));
            }
        }
        return Exit.DONE;
    }
}
