package org.longshore.cli;

import java.util.Map;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.output.Terminal;
import org.longshore.runtime.Setup;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.task.Task;
import org.longshore.wire.xml.Identifier;
import picocli.CommandLine.Option;

/** A command that names a file or folder of one task by its reference. */
abstract class FileCommand extends ConfigCommand {
    static final String RELATIVE = "A relative one is under the task's root.";

    @Option(
            names = {"-t", "--task"},
            paramLabel = "TASK",
            description = "By default, the task whose root holds the reference.")
    private String taskName = "";

    @Option(names = "--curl", description = "Only print the request, as a curl command.")
    private boolean curl;

    abstract String reference();

    abstract String toCurl(Curl curl, Task task);

    abstract Exit run(Connection connection, Task task);

    static String identifier(Task task, String reference) {
        return new Identifier("", task.key(), reference, Map.of()).encode();
    }

    @Override
    final Exit run(Setup setup) {
        if (taskName.isEmpty() && setup.tasks().size() > 1 && !reference().matches("(?s)(\\w+:)?/.*")) {
            // With one pair, these commands are about what has landed, as they are at a receiving connector.
            if (setup.hasBothEnds() && setup.tasks().size() == 2) {
                taskName = setup.tasks().get(1).name();
                return run(setup);
            }
            throw Failure.invalid("the config has several tasks; give a full reference, or --task with one of "
                    + String.join(", ", setup.config().tasks()));
        }
        Task task = setup.taskFor(taskName, reference(), writes());
        if (curl) {
            System.out.println(toCurl(new Curl(setup.settings()), task));
            return Exit.DONE;
        }
        // A reference that the config does not allow is bad usage. What the storage refuses is one file's failure.
        if (!reference().isEmpty()) {
            var unused = writes() ? task.confineForWriting(reference()) : task.confine(reference());
        }
        Connection opened = writes() ? Connections.open(setup) : Connections.openToRead(setup);
        try (opened) {
            return run(opened, task);
        } catch (Failure failure) {
            if (failure.fault() == Fault.INVALID || failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
            Terminal.complain("error: " + failure.getMessage());
            return Exit.FAILURES;
        }
    }

    boolean writes() {
        return false;
    }
}
