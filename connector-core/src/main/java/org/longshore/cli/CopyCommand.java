package org.longshore.cli;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.longshore.aci.Actions;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.connection.Connections;
import org.longshore.cli.copy.Assignment;
import org.longshore.cli.copy.CopyConfig;
import org.longshore.cli.copy.CopyPair;
import org.longshore.cli.copy.KeptSettings;
import org.longshore.cli.log.Logs;
import org.longshore.cli.output.Terminal;
import org.longshore.config.Config;
import org.longshore.config.Setting;
import org.longshore.config.Value;
import org.longshore.plan.SyncSettings;
import org.longshore.runtime.Service;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.runtime.pair.PairConnector;
import org.longshore.spi.Connector;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Trait;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = CopyCommand.NAME,
        description = {
            "Lands a folder or a file, with no config. A second run sends what has changed.",
            "A folder's contents go into TARGET. A file goes into TARGET if that is a folder or ends with /,"
                    + " and otherwise gets TARGET as its name. What copy has not landed, it never replaces."
        },
        mixinStandardHelpOptions = true,
        versionProvider = Main.VersionLine.class,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  longshore copy /srv/docs hdfs://namenode:8020/landing --verify",
            "  longshore copy hdfs:///landing/q1.csv .",
            "  longshore copy inbox hdfs:///raw --set 'DirectoryFileMatch=*.csv'",
            "  longshore copy inbox iceberg:hdfs:///warehouse/orders",
            "  longshore copy inbox hdfs:///raw --save job.cfg"
        })
final class CopyCommand implements Callable<Integer> {
    static final String NAME = "copy";

    @Parameters(index = "0", paramLabel = "SOURCE", description = "A path, or a URI such as hdfs://namenode:8020/data.")
    private String source = "";

    @Parameters(index = "1", paramLabel = "TARGET", description = "A path or a URI.")
    private String target = "";

    @Option(names = "--mirror", description = "Move the copies of files that have left SOURCE to the trash.")
    private boolean mirror;

    @Option(names = "--allow-deletes", description = "With --mirror, pass on the deletes that the guard would hold.")
    private boolean allowDeletes;

    @Option(names = "--watch", description = "Go on landing what changes, until stopped.")
    private boolean watch;

    @Option(names = "--verify", description = "Then compare the source with the target.")
    private boolean verify;

    @Option(names = "--dry-run", description = "Only say what would be done.")
    private boolean dryRun;

    @Option(names = "--json", description = "Print the result as one JSON object.")
    private boolean json;

    @Option(names = "--set", paramLabel = "Key=Value", description = "Any setting of a config. May be repeated.")
    private List<String> settings = new ArrayList<>();

    @Option(
            names = "--save",
            paramLabel = "FILE",
            description = "Also write this pair's config, for serve, restore, why and the other commands.")
    private @Nullable Path saveTo;

    private final Supplier<PairConnector> started;

    /** For the help and the completion, where picocli makes the command. */
    CopyCommand() {
        this(PairConnector::load);
    }

    CopyCommand(Supplier<PairConnector> started) {
        this.started = started;
    }

    @Override
    public Integer call() {
        PairConnector connector = started.get();
        requireSensibleOptions();
        List<Setting<?>> declared = ConfigCommand.declarations(connector);
        List<Assignment> given =
                settings.stream().map(line -> Assignment.parse(line, declared)).toList();

        Look look = look(connector, given);
        CopyConfig config =
                look.pair().toConfig().with(optionsAsLines(look.local())).with(given);
        KeptSettings kept = new KeptSettings(ServiceSettings.stateFolder(config.toConfig()), connector);
        List<Assignment> inherited = kept.besides(given);
        inherited.forEach(
                line -> Terminal.complain(line.key() + "=" + line.text() + " is kept from this pair's last copy"));
        config = config.with(inherited);
        if (look.missing().isPresent() && !State.exists(kept.stateFolder())) {
            throw look.missing().get();
        }

        Setup setup = ConfigCommand.setUp(connector, config.toConfig());
        setup.loadScripts();
        if (saveTo != null) {
            setup = save(config, saveTo.toAbsolutePath().normalize(), setup);
        }
        // The config of a source that is lost is still saved, because restore needs it.
        if (look.missing().isPresent()) {
            throw look.missing().get();
        }
        Logs.start(setup.config(), false);
        Service service = new Service(setup, hold(kept.stateFolder()));
        try (Connection connection = Connections.to(service)) {
            if (!dryRun) {
                kept.store(config.lines());
            }
            Exit exit = run(connection);
            if (RunCommand.reportLateFiles(setup, connection, task -> true) && !dryRun) {
                exit = exit.atLeast(Exit.FAILURES);
            }
            return (watch && exit != Exit.UNAVAILABLE ? keepWatching(service) : exit).code();
        }
    }

    private void requireSensibleOptions() {
        if (source.isEmpty() || target.isEmpty()) {
            throw Failure.invalid("SOURCE and TARGET cannot be empty; for the working folder, write .");
        }
        if (dryRun && (watch || verify)) {
            throw Failure.invalid("--dry-run lands nothing, so it cannot go with " + (watch ? "--watch" : "--verify"));
        }
    }

    /**
     * What the arguments prove to be.
     *
     * @param local whether the source is on a disk
     * @param missing present if there is no source
     */
    private record Look(CopyPair pair, boolean local, Optional<Failure> missing) {}

    private Look look(PairConnector connector, List<Assignment> given) {
        Config config = CopyPair.asTyped(source, target)
                .with(List.of(new Assignment(
                        "Connector",
                        "DatastoreDirectory",
                        Value.quoted(PairConnector.stateHome().toString()),
                        NAME)))
                .with(given)
                .toConfig();
        try (Setup ends = Setup.of(connector, config, ConfigCommand.declarations(connector), List.of())) {
            Task from = ends.tasks().get(0);
            Task to = ends.tasks().get(1);
            Optional<Entry> found = entryAtRoot(from);
            boolean local = from.has(Trait.LOCAL);
            if (found.filter(Entry::isFolder).isPresent()) {
                if (entryAtRoot(to).filter(Entry::isFile).isPresent()) {
                    throw Failure.invalid(target + " is a file, so the folder " + source + " cannot be copied into it");
                }
                return new Look(CopyPair.ofFolder(from, to), local, Optional.empty());
            }
            if (found.filter(entry -> !entry.isFile()).isPresent()) {
                throw Failure.invalid(source + " is neither a folder nor a regular file");
            }
            boolean intoFolder = target.endsWith("/")
                    || entryAtRoot(to).filter(Entry::isFolder).isPresent();
            CopyPair file = CopyPair.ofFile(from, to, intoFolder);
            return found.isPresent()
                    ? new Look(file, local, Optional.empty())
                    : new Look(
                            State.exists(file.stateFolder()) ? file : CopyPair.ofFolder(from, to),
                            local,
                            Optional.of(Failure.unavailable(
                                    "the source " + from.reference(CopyPair.rootOf(from)) + " does not exist")));
        }
    }

    /** An end that takes the connection and then says nothing is given up only after a minute, so it is named sooner. */
    private static Optional<Entry> entryAtRoot(Task end) {
        Location root = CopyPair.rootOf(end);
        CompletableFuture<Boolean> answered =
                new CompletableFuture<Boolean>().completeOnTimeout(false, 5, TimeUnit.SECONDS);
        var unused = answered.thenAccept(inTime -> {
            if (!inTime) {
                Terminal.complain("Waiting: " + end.reference(root) + " has not answered yet");
            }
        });
        try {
            return end.store().stat(root);
        } finally {
            answered.complete(true);
        }
    }

    private List<Assignment> optionsAsLines(boolean local) {
        List<Assignment> lines = new ArrayList<>();
        if (mirror) {
            lines.add(new Assignment("", SyncSettings.DELETES.name(), "True", "--mirror"));
        }
        if (watch && local) {
            lines.add(new Assignment("", SyncSettings.WATCH.name(), "True", "--watch"));
        }
        if (watch) {
            // Only a whole run passes on deletes, and finds the changes of a source that cannot be watched.
            lines.add(new Assignment("", "ScheduleRepeatSecs", local && !mirror ? "5min" : "10s", "--watch"));
        }
        return lines;
    }

    /** Returns the setup of the saved file, so that this run already leaves that file out of its scan. */
    private static Setup save(CopyConfig config, Path file, Setup unsaved) {
        Connector connector = unsaved.connector();
        try (unsaved;
                Setup moved = Setup.of(connector, config.toConfig(file), unsaved.declared(), List.of())) {
            if (!moved.tasks().get(0).ownFiles().equals(unsaved.tasks().get(0).ownFiles())) {
                throw Failure.invalid("in " + file + ", a relative path of --set would start at that file's folder;"
                        + " give an absolute path, or save in the working folder");
            }
        }
        config.save(file);
        Terminal.complain("saved " + file);
        return ConfigCommand.setUp(connector, Config.read(file));
    }

    private static State hold(Path folder) {
        return State.openSoon(folder)
                .orElseThrow(() -> Failure.unavailable("another copy of this pair is running, or its saved config is"
                        + " being served: it holds the ledger in " + folder + ". Try again when it has ended"));
    }

    private Exit run(Connection connection) {
        SyncCommand sync = SyncCommand.reporting(dryRun, allowDeletes);
        FetchResult landed = runAndPrint(sync, connection);
        JsonObject result = sync.toJson(landed);
        Exit exit = sync.exit(landed);
        if (verify && exit != Exit.UNAVAILABLE) {
            VerifyCommand comparison = new VerifyCommand();
            FetchResult compared = runAndPrint(comparison, connection);
            result.add("verify", comparison.toJson(compared));
            // Files may be copied into a folder that has others. Only a mirror should have none.
            boolean onlyExtras = compared.total(Count.MISSING) + compared.total(Count.ALTERED) == 0;
            exit = Collections.max(
                    List.of(exit, onlyExtras && !mirror ? Exit.of(compared) : comparison.exit(compared)));
        }
        if (json) {
            System.out.println(result);
        }
        return exit;
    }

    private FetchResult runAndPrint(RunCommand command, Connection connection) {
        FetchResult result = command.fetch(connection);
        if (!json) {
            command.print(result);
        }
        return result;
    }

    /** Does what {@code serve} does, with no port, until a signal ends the process. */
    private static Exit keepWatching(Service service) {
        Logs.start(service.setup().config(), true);
        Runtime.getRuntime().addShutdownHook(new Thread(service::close));
        service.startBackgroundWork(new Actions(service).queueHandler());
        Terminal.complain("watching for changes; Ctrl-C stops");
        // The hook closes the service, and this thread must not close it under the work that is draining.
        new CompletableFuture<Exit>().join();
        return Exit.DONE;
    }
}
