package org.longshore.cli;

import static java.util.Objects.requireNonNull;

import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.output.ResultOutput;
import org.longshore.cli.output.Terminal;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ls",
        description = "Lists files with their size in bytes and their time in UTC.",
        footer = {Main.EXAMPLE, Main.EXAMPLE + " -R reports"})
final class LsCommand extends FileCommand {
    /** Each page takes a listing of the whole folder at the connector, so pages are large. */
    private static final int PAGE = 20_000;

    private static final String COLUMNS = "%12s  %-20s  %s";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "REFERENCE",
            description = "A folder or file; by default, the root. " + RELATIVE)
    private String reference = "";

    @Option(
            names = {"-R", "--recursive"},
            description = "Also list the folders below.")
    private boolean recursive;

    private boolean incomplete;

    @Override
    String reference() {
        return reference;
    }

    private static Map<String, String> request(Task task, Map<String, String> what) {
        Map<String, String> request = new HashMap<>(what);
        request.putAll(Map.of(
                "action", "Fetch",
                "FetchAction", "Identifiers",
                "Sync", "true",
                "ConfigSection", task.name(),
                "ShowExcluded", "true"));
        return request;
    }

    @Override
    String toCurl(Curl curl, Task task) {
        String folder = identifier(task, reference.isEmpty() ? "." : reference);
        return curl.command(request(task, Map.of("ParentIdentifiers", folder, "MaxDepth", recursive ? "0" : "1")));
    }

    @Override
    Exit run(Connection connection, Task task) {
        List<Location> roots = task.namespace().roots();
        List<String> references =
                reference.isEmpty() ? roots.stream().map(task::reference).toList() : List.of(reference);
        for (String named : references) {
            for (FetchResult.Child item : entries(
                    connection, task, Map.of("Identifiers", identifier(task, named), "ShowAncestors", "false"))) {
                if (isFolder(item)) {
                    list(connection, task, item, references.size() > 1 ? named + "/" : "");
                } else {
                    print(item, named);
                }
            }
        }
        return incomplete || System.out.checkError() ? Exit.FAILURES : Exit.DONE;
    }

    // One request for each page of a folder, so that a tree of any size fits in memory.
    private void list(Connection connection, Task task, FetchResult.Child folder, String prefix) {
        String after = "";
        List<FetchResult.Child> page;
        do {
            page = entries(
                    connection,
                    task,
                    Map.of(
                            "ParentIdentifiers",
                            folder.identifier(),
                            "PageSize",
                            Integer.toString(PAGE),
                            "AfterIdentifier",
                            after));
            printPage(connection, task, page, prefix);
            after = page.isEmpty() ? "" : page.get(page.size() - 1).identifier();
        } while (page.size() == PAGE && !System.out.checkError());
    }

    private void printPage(Connection connection, Task task, List<FetchResult.Child> page, String prefix) {
        for (FetchResult.Child item : page) {
            String name = prefix + item.name();
            print(item, name);
            if (recursive && isFolder(item) && !System.out.checkError()) {
                try {
                    list(connection, task, item, name + "/");
                } catch (Failure failure) {
                    if (failure.fault() == Fault.UNAVAILABLE) {
                        throw failure;
                    }
                    Terminal.complain("failed: " + name + ": " + failure.getMessage());
                    incomplete = true;
                }
            }
        }
    }

    private List<FetchResult.Child> entries(Connection connection, Task task, Map<String, String> what) {
        FetchResult result = connection.fetch(request(task, what));
        ResultOutput.printTrouble(result);
        incomplete |= result.total(Count.ERRORS) > 0;
        return result.listings().stream()
                .flatMap(listing -> listing.entries().stream())
                .toList();
    }

    private static boolean isFolder(FetchResult.Child item) {
        return "Directory".equals(item.type());
    }

    private static void print(FetchResult.Child item, String name) {
        Terminal.say(
                isFolder(item)
                        ? COLUMNS.formatted("-", "-", name + "/")
                        : COLUMNS.formatted(
                                item.size(), requireNonNull(item.modified()).truncatedTo(ChronoUnit.SECONDS), name));
    }
}
