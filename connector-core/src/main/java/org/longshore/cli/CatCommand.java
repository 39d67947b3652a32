package org.longshore.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.commons.io.output.ProxyOutputStream;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.output.Terminal;
import org.longshore.spi.Failure;
import org.longshore.task.Task;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "cat",
        description = "Writes a file's bytes to stdout.",
        footer = {Main.EXAMPLE + " reports/q1.csv", Main.EXAMPLE + " logo.png > copy.png"})
final class CatCommand extends FileCommand {
    @Parameters(index = "1", paramLabel = "REFERENCE", description = "The file. " + RELATIVE)
    private String reference = "";

    @Override
    String reference() {
        return reference;
    }

    private Map<String, String> request(Task task) {
        return Map.of("action", "View", "Identifier", identifier(task, reference));
    }

    @Override
    String toCurl(Curl curl, Task task) {
        return curl.command(request(task));
    }

    @Override
    Exit run(Connection connection, Task task) {
        // System.out would swallow a failed write, and a checked exception would pass for a failed read.
        OutputStream stdout = new ProxyOutputStream(new FileOutputStream(FileDescriptor.out)) {
            @Override
            protected void handleIOException(IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        try {
            connection.download(request(task), stdout);
            return Exit.DONE;
        } catch (UncheckedIOException e) {
            // A reader such as head has had enough, which is no news to the user.
            if (!Failure.reasonOf(e).equals("Broken pipe")) {
                Terminal.complain("error: cannot write to stdout: " + Failure.reasonOf(e));
            }
            return Exit.FAILURES;
        }
    }
}
