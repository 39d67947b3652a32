package org.longshore.cli;

import java.io.IOException;
import java.time.Instant;
import org.longshore.audit.history.HistoryPage;
import org.longshore.audit.history.HistoryQuery;
import org.longshore.audit.history.TimeSpan;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.output.HistoryOutput;
import org.longshore.cli.output.Terminal;
import org.longshore.runtime.Setup;
import org.longshore.spi.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "history",
        description = "Lists what has landed, oldest first, with source, target, size, checksum and time in UTC.",
        footer = {
            Main.EXAMPLE + " --on tuesday",
            Main.EXAMPLE + " 'orders_*'",
            Main.EXAMPLE + " --since 2024-01-01 --until 2024-01-31 --csv"
        })
final class HistoryCommand extends ConfigCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PATTERN",
            description = "A name or path of the source or the target, with * and ? as wildcards. By default, all.")
    private String pattern = "";

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description =
                    "A date as in the config, such as '2024-01-31 08:00' (UTC) or -2d, or today, yesterday or a day of the week.")
    private String since = "";

    @Option(names = "--until", paramLabel = "TIME", description = "The same. A day counts to its end.")
    private String until = "";

    @Option(names = "--on", paramLabel = "DAY", description = "One day, such as 2024-01-31, yesterday or tuesday.")
    private String day = "";

    @Option(
            names = {"-t", "--task"},
            paramLabel = "TASK",
            description = "By default, all.")
    private String task = "";

    @Option(names = "--csv", description = "Print CSV with a header, for a spreadsheet.")
    private boolean csv;

    @Option(names = "--json", description = "Print one JSON array.")
    private boolean json;

    @Override
    Exit run(Setup setup) {
        if (csv && json) {
            throw Failure.invalid("give --csv or --json, not both");
        }
        boolean fromHere = pattern.startsWith("./") || pattern.startsWith("../");
        HistoryQuery query = new HistoryQuery(
                fromHere ? referenceOf(setup, pattern) : pattern,
                span(setup.environment().now()),
                task);
        boolean found;
        try (Connection connection = Connections.openToRead(setup)) {
            found = print(connection, query);
        } catch (IOException e) {
            throw Failure.of("print the history", e);
        }
        if (!found) {
            Terminal.complain(
                    setup.tasks().stream().anyMatch(Setup::sends)
                            ? "nothing in the history matches"
                            : "no task of this config sends files; ask the connector that sends them");
        }
        return System.out.checkError() ? Exit.FAILURES : Exit.DONE;
    }

    /** It holds one page at a time, and stops when nobody reads on. Returns false if there was no line. */
    private boolean print(Connection connection, HistoryQuery query) throws IOException {
        HistoryPage page = connection.history(query, "");
        boolean found = !page.lines().isEmpty();
        HistoryOutput output =
                csv ? HistoryOutput.csv(System.out) : json ? HistoryOutput.json(System.out) : HistoryOutput.text();
        output.print(page.lines());
        while (page.next().isPresent() && !System.out.checkError()) {
            page = connection.history(query, page.next().get());
            output.print(page.lines());
        }
        output.finish();
        return found;
    }

    private TimeSpan span(Instant now) {
        if (day.isBlank()) {
            return TimeSpan.between(read("--since", since, now), read("--until", until, now));
        }
        if (!since.isBlank() || !until.isBlank()) {
            throw Failure.invalid("--on stands for both --since and --until; give it alone");
        }
        return read("--on", day, now).day();
    }

    private static TimeSpan read(String option, String text, Instant now) {
        try {
            return text.isBlank() ? TimeSpan.ALWAYS : TimeSpan.parse(text.strip(), now);
        } catch (IllegalArgumentException e) {
            throw Failure.invalid(option + " " + text + ": " + e.getMessage());
        }
    }
}
