package org.longshore.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.longshore.action.ServiceSettings;
import org.longshore.action.Setup;
import org.longshore.config.Times;
import org.longshore.keep.Holdings;
import org.longshore.keep.StoredHoldings;
import org.longshore.lua.LuaSettings;
import org.longshore.restore.Restore;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.spi.Namespace;
import org.longshore.spi.Task;
import org.longshore.state.Landings;
import org.longshore.state.State;
import org.longshore.sync.RemoteHoldings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Writes a file or folder that has landed back to disk, checked. It overwrites nothing.",
        footer = {
            Main.EXAMPLE + " /srv/docs/q1.csv --to restored",
            Main.EXAMPLE + " /srv/docs --to restored --at 2024-01-31T08:00"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RestoreCommand extends ConfigCommand {
    @Parameters(
            index = "1",
            paramLabel = "PATH",
            description = "A source file or folder, or its reference at the target.")
    private String path = "";

    @Option(
            names = "--to",
            required = true,
            paramLabel = "DIR",
            description = "Gets a file as DIR/NAME, or a folder's files by their paths below it.")
    private String folder;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description =
                    "A date as in the config, such as '2024-01-31 08:00' (UTC) or -2d; -5m is five months, and -5min five minutes. By default, the last content that landed.")
    private String time = "";

    @Option(
            names = {"-t", "--task"},
            paramLabel = "TASK",
            description = "By default, the task that knows the path.")
    private String taskName = "";

    @Override
    Exit run(Setup setup) {
        Instant at = time.isBlank() ? null : date();
        if (folder.matches("(?s)\\w\\w+:/.*")) {
            throw Failure.invalid("--to takes a folder on this machine, not " + folder);
        }
        if (Files.exists(LocalFiles.path(folder)) && !Files.isDirectory(LocalFiles.path(folder))) {
            throw Failure.invalid(folder + " is not a folder; give --to a folder, or a name that is free");
        }
        List<Task> tasks = taskName.isEmpty() ? setup.tasks() : List.of(setup.task(taskName));
        String reference = referenceOf(setup, path);
        Restore.Result result = byLedger(setup, tasks, reference, at).orElseGet(() -> byTarget(tasks, reference, at));
        return report(result, at);
    }

    private Instant date() {
        try {
            return Times.date(time.strip(), Instant.now());
        } catch (IllegalArgumentException e) {
            throw Failure.invalid("--at " + time + ": " + e.getMessage());
        }
    }

    private Optional<Restore.Result> byLedger(Setup setup, List<Task> tasks, String reference, @Nullable Instant at) {
        List<Task> senders = tasks.stream().filter(Setup::sends).toList();
        if (senders.isEmpty()) {
            return Optional.empty();
        }
        try (State state = stateOf(setup)) {
            List<Restore.Result> results = new ArrayList<>();
            for (Task task : senders) {
                Landings landings = new Landings(state.database(), task.key());
                sourceIn(task, reference)
                        .filter(landings::knows)
                        .ifPresent(source -> results.add(ofSource(task, state, source, at)));
            }
            return results.stream().reduce(Restore.Result::plus);
        }
    }

    private Restore.Result ofSource(Task task, State state, Location source, @Nullable Instant at) {
        Landings landings = new Landings(state.database(), task.key());
        try (RemoteHoldings holdings = new RemoteHoldings(task);
                Restore restore = restore(holdings, at)) {
            if (holdings.isAheadOf(task, state)) {
                String older = "the ledger of " + task.name()
                        + " is older than its target, as when the state folder is put back from a backup";
                String place = usualPlace(task, source)
                        .orElseThrow(
                                () -> Failure.invalid(older + "; ask by the target's own path, or run sync first"));
                Terminal.complain(older + ", so what the target holds at " + place + " is restored");
                restore.ofTarget(holdings.resolve(place));
                return restore.result();
            }
            restore.ofSource(landings, source);
            if (landings.isIncomplete()) {
                Optional<String> place = usualPlace(task, source);
                Terminal.complain(task.key() + ": this ledger may not know of all that has landed, so "
                        + place.map(found -> "what else the target holds at " + found + " is restored too")
                                .orElse("the target may hold more; ask by its own path to be sure"));
                place.ifPresent(found -> restore.ofTargetBeyond(landings, holdings.resolve(found)));
            }
            return restore.result();
        }
    }

    /** Where a source lands, unless a script has other ideas. */
    private static Optional<String> usualPlace(Task task, Location source) {
        return targetUri(task)
                .filter(uri -> task.namespace().rootOf(source).isPresent())
                .map(uri -> uri + "/" + task.namespace().below(source));
    }

    /** The ledger may know files of a root that has left the config, and a folder above a root holds that root's. */
    private static Optional<Location> sourceIn(Task task, String reference) {
        Namespace everywhere = new Namespace(
                task.namespace().origin(),
                List.of(Location.TOP),
                task.namespace().escapesColons());
        return Stream.of(task.namespace(), everywhere)
                .filter(names -> names.holds(reference))
                .findFirst()
                .map(names -> names.locate(reference));
    }

    /** It takes no lock if it can help it, so that it neither waits for a sync nor keeps one from starting. */
    private static State stateOf(Setup setup) {
        Path folder = ServiceSettings.stateFolder(setup.config());
        try {
            return State.openToRead(folder);
        } catch (Failure notCreatedOrMigratedYet) {
            if (notCreatedOrMigratedYet.tag() instanceof State.Trouble) {
                throw notCreatedOrMigratedYet;
            }
            return State.openSoon(folder).orElseThrow(() -> notCreatedOrMigratedYet);
        }
    }

    private Restore.Result byTarget(List<Task> tasks, String reference, @Nullable Instant at) {
        Optional<Task> own = tasks.stream()
                .filter(task -> !Setup.sends(task) && task.namespace().holds(reference))
                .findFirst();
        if (own.isPresent()) {
            return ofTarget(
                    new StoredHoldings(own.get()), own.get().reference(own.get().confine(reference)), at);
        }
        Task sender = tasks.stream()
                .filter(Setup::sends)
                .max(Comparator.comparing((Task task) -> task.namespace().holds(reference))
                        .thenComparing(task -> targetUri(task)
                                .filter(uri -> Location.holds(uri, reference))
                                .isPresent()))
                .orElseThrow(() -> outside(tasks, reference));
        try (RemoteHoldings holdings = new RemoteHoldings(sender)) {
            String atTarget = sender.namespace().holds(reference)
                    ? usualPlace(sender, sender.namespace().locate(reference)).orElse(reference)
                    : reference;
            return ofTarget(holdings, holdings.resolve(atTarget), at);
        } catch (Failure failure) {
            throw failure.fault() == Fault.DENIED
                    ? Failure.invalid("the ledger has no record of " + reference + ", among the files of "
                            + rootsOf(tasks) + ". At the target, " + failure.getMessage())
                    : failure;
        }
    }

    private static Optional<String> targetUri(Task task) {
        return task.settings().find(LuaSettings.TARGET_URI);
    }

    private static Failure outside(List<Task> tasks, String reference) {
        return Failure.invalid(reference + " is outside every root; use a path under " + rootsOf(tasks));
    }

    private static String rootsOf(List<Task> tasks) {
        return tasks.stream().map(task -> task.namespace().describe()).collect(Collectors.joining(" or "));
    }

    private Restore.Result ofTarget(Holdings holdings, String reference, @Nullable Instant at) {
        try (Restore restore = restore(holdings, at)) {
            restore.ofTarget(reference);
            return restore.result();
        }
    }

    private Restore restore(Holdings holdings, @Nullable Instant at) {
        return new Restore(holdings, LocalFiles.path(folder), at, problem -> Terminal.complain("failed: " + problem));
    }

    private Exit report(Restore.Result result, @Nullable Instant at) {
        String asOf = at == null ? "" : " as of " + Times.FOR_PEOPLE.format(at);
        if (result.later() > 0) {
            Terminal.complain(
                    "warning: " + result.later()
                            + " left out that were modified after that time. Only a sender's ledger knows whether they were new, or had only grown");
        }
        if (result.restored() + result.present() + result.errors() == 0) {
            Terminal.complain("error: nothing is held of " + path + asOf + "; the why command lists a file's versions");
            return Exit.FAILURES;
        }
        Terminal.say(result.restored() + " restored to " + folder + " (" + ProgressLine.size(result.bytes()) + ")"
                + asOf + ", "
                + result.errors() + " errors"
                + (result.present() > 0 ? "; " + result.present() + " already there" : "")
                + (result.expired() > 0
                        ? "; " + result.expired() + " deleted earlier and no longer in the trash"
                        : ""));
        if (result.unavailable()) {
            Terminal.complain("error: the target does not answer, so the restore has stopped; run it again to go on");
            return Exit.UNAVAILABLE;
        }
        return result.errors() > 0 ? Exit.FAILURES : Exit.DONE;
    }
}
