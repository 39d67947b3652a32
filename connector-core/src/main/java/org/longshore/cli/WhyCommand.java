package org.longshore.cli;

import java.nio.file.Files;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.output.Terminal;
import org.longshore.runtime.Setup;
import org.longshore.runtime.status.WhyAnswer;
import org.longshore.runtime.status.WhyResult;
import org.longshore.spi.LocalFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "Finds files, and says where each is or why it is not there.",
        footer = {Main.EXAMPLE + " /srv/docs/q1.csv --check", Main.EXAMPLE + " 'orders_*'"})
final class WhyCommand extends ConfigCommand {
    @Parameters(
            index = "1",
            paramLabel = "PATH",
            description = "A name, a pattern with * and ?, a folder, or a file's path at the source or at the target.")
    private String path = "";

    @Option(names = "--check", description = "Ask the target whether the file's copy is as it landed.")
    private boolean check;

    @Override
    Exit run(Setup setup) {
        try (Connection connection = Connections.openToRead(setup)) {
            WhyResult result = search(connection, setup);
            result.answers().forEach(WhyCommand::print);
            result.note().ifPresent(Terminal::complain);
            if (!check) {
                return Exit.DONE;
            }
            if (result.answers().size() > 1) {
                Terminal.complain("--check takes one file, so none was checked; verify checks them all");
            }
            return result.answers().stream().allMatch(answer -> answer.status().equals("verified"))
                    ? Exit.DONE
                    : Exit.FAILURES;
        }
    }

    /** A file or folder in the working folder comes first. Any other text is searched for as it was typed. */
    private WhyResult search(Connection connection, Setup setup) {
        String reference = referenceOf(setup, path);
        if (reference.equals(path)) {
            return connection.why(path, check);
        }
        WhyResult here = connection.why(reference, check);
        if (here.found()) {
            return here;
        }
        WhyResult anywhere = connection.why(path, check);
        boolean inARoot =
                setup.tasks().stream().anyMatch(task -> task.namespace().holds(reference));
        return anywhere.found() || !(inARoot || Files.exists(LocalFiles.path(path))) ? anywhere : here;
    }

    private static void print(WhyAnswer answer) {
        answer.lines().forEach(Terminal::say);
        answer.versions().forEach(version -> Terminal.say(version.text()));
        answer.versionsUnknown().ifPresent(Terminal::say);
        answer.events().forEach(event -> Terminal.say("  " + event));
    }
}
