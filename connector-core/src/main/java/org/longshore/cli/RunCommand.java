package org.longshore.cli;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.connection.Foreground;
import org.longshore.cli.output.ResultOutput;
import org.longshore.cli.output.Terminal;
import org.longshore.config.CommaList;
import org.longshore.runtime.Setup;
import org.longshore.runtime.late.Expectation;
import org.longshore.runtime.status.Trouble;
import org.longshore.wire.FetchResult;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that runs one fetch action over tasks, and prints its result for people or as JSON. */
abstract class RunCommand extends ConfigCommand {
    @Parameters(index = "1..*", paramLabel = "TASK", description = "The tasks. By default, all.")
    private List<String> tasks = new ArrayList<>();

    @Option(names = "--json", description = "Print the result as one JSON object.")
    private boolean json;

    abstract String action();

    abstract Map<String, Boolean> flags();

    abstract JsonObject toJson(FetchResult result);

    abstract void print(FetchResult result);

    Exit exit(FetchResult result) {
        return Exit.of(result);
    }

    /** Runs the action with its progress shown, and then prints its failures and notes. */
    final FetchResult fetch(Connection connection) {
        Map<String, String> parameters = new HashMap<>(Map.of("TaskSections", CommaList.join(tasks)));
        flags().forEach((name, value) -> parameters.put(name, value.toString()));
        FetchResult result = Foreground.run(connection, action(), parameters);
        ResultOutput.printTrouble(result);
        return result;
    }

    @Override
    final Exit run(Setup setup) {
        FetchResult result;
        boolean late;
        try (Connection connection = Connections.open(setup)) {
            result = fetch(connection);
            late = reportLateFiles(
                    setup,
                    connection,
                    task -> result.counts().stream()
                            .anyMatch(counts -> counts.task().equalsIgnoreCase(task)));
        }
        if (json) {
            System.out.println(toJson(result));
        } else {
            print(result);
        }
        return late && failsWhenLate() ? exit(result).atLeast(Exit.FAILURES) : exit(result);
    }

    /** Whether a missed deadline is this command's own failure. Every command warns of one. */
    boolean failsWhenLate() {
        return false;
    }

    /** A run that finds no file has no error, so its result does not tell of a missed deadline. Returns whether there is one. */
    static boolean reportLateFiles(Setup setup, Connection connection, Predicate<String> tasks) {
        if (setup.tasks().stream().noneMatch(task -> Expectation.isSet(task.settings()))) {
            return false;
        }
        List<String> warnings = connection.overview().tasks().stream()
                .filter(task -> tasks.test(task.name()))
                .flatMap(task -> task.troubles().stream()
                        .filter(trouble -> trouble.kind() == Trouble.Kind.LATE)
                        .map(late -> "warning: " + task.name() + " is late: " + late.message()))
                .toList();
        warnings.forEach(Terminal::complain);
        return !warnings.isEmpty();
    }
}
