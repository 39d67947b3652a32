package org.longshore.cli;

import java.util.stream.Stream;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.output.Terminal;
import org.longshore.runtime.Setup;
import org.longshore.wire.xml.Node;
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
            for (Node document : connection.why(referenceOf(setup, path)).all("document")) {
                document.all("line").forEach(line -> Terminal.say(line.text()));
                Stream.of("version", "versionsunknown")
                        .flatMap(kind -> document.all(kind).stream())
                        .forEach(line -> Terminal.say(line.text()));
                document.all("event").forEach(event -> Terminal.say("  " + event.text()));
            }
        }
        return Exit.DONE;
    }
}
