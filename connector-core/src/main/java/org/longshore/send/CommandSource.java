package org.longshore.send;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.longshore.config.Config;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Times;
import org.longshore.config.Value;
import org.longshore.spi.Connector;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.state.Ledger;
import org.longshore.state.Row;
import org.longshore.task.Task;
import org.longshore.wire.Count;

/**
 * Makes a command's output a source. The output becomes a file in a folder of the state, which is the task's root and
 * is emptied as its files land, so it is as safe from a crash or an outage as any other file.
 */
public final class CommandSource implements Flow {

    private final Run run;

    CommandSource(Run run) {
        this.run = run;
    }

    public static boolean isUsedBy(Settings task) {
        return !task.all(FlowSettings.COMMAND).isEmpty();
    }

    /** The config with the settings that follow from each task's Command. */
    public static Config complete(Config config, Connector connector, Path stateFolder) {
        Config complete = config;
        for (String task : config.tasks()) {
            Settings settings = new Settings(config, task);
            if (isUsedBy(settings)) {
                Setting<List<Path>> roots = connector
                        .localRoots()
                        .orElseThrow(() -> settings.problem(
                                FlowSettings.COMMAND, "only the file-system connector runs a Command"));
                if (config.find(task, roots.name())
                        .filter(value -> !value.text().isEmpty())
                        .isPresent()) {
                    throw settings.problem(
                            FlowSettings.COMMAND,
                            "a task has a Command or " + roots.name() + ", not both; did you mean OnFinishCommand?");
                }
                for (Map.Entry<Setting<?>, String> implied : Map.<Setting<?>, String>of(
                                roots,
                                "output/" + Location.nameFor(task),
                                SyncSettings.SETTLE_TIME,
                                "0",
                                SyncSettings.DELETE_AFTER,
                                "True",
                                SyncSettings.REMOVAL_DELAY,
                                "0",
                                FlowSettings.MOVE_AFTER,
                                "",
                                FlowSettings.CONTROL_FILE,
                                "",
                                FlowSettings.CONTROL_CHECK,
                                "",
                                FlowSettings.WATCH,
                                "False")
                        .entrySet()) {
                    complete = complete.with(
                            task, new Value(implied.getKey().name(), implied.getValue(), "Command", stateFolder));
                }
            }
        }
        return complete;
    }

    /** Whether the task's root is one that its first run will create. */
    public static boolean hasNotRun(Task task) {
        return isUsedBy(task.settings()) && Files.notExists(folderOf(task));
    }

    private static Path folderOf(Task task) {
        return LocalFiles.path(task.namespace().roots().get(0));
    }

    @Override
    public void start() {
        try {
            Files.createDirectories(folderOf(run.task()), LocalFiles.withMode(0700));
        } catch (IOException e) {
            throw Failure.of("create " + folderOf(run.task()), e);
        }
    }

    /** The command runs after the scan, so that an output which a crash left waiting cannot replace a newer one. */
    @Override
    public void finish(Planner planner) {
        if (run.options().dryRun()) {
            run.note("would run Command, and send its output");
        } else if (run.options().deletes()) {
            // A retry or a repair sends what is waiting, and makes nothing new.
            produce().ifPresent(output -> {
                run.count(Count.SEEN);
                planner.reconsider(output, true);
            });
        }
    }

    /** An output that was left out as a duplicate is removed, or one would pile up at every run. */
    @Override
    public boolean sees(Entry output) {
        Ledger ledger = run.ledger();
        Optional<Row> duplicate = ledger.find(run.key(), output.location()).filter(Duplicates::isOne);
        if (duplicate.isPresent() && !run.options().dryRun()) {
            run.store().remove(output.location());
            ledger.forget(duplicate.get());
        }
        return duplicate.isEmpty();
    }

    private Optional<Entry> produce() {
        Path folder = folderOf(run.task());
        Path partial = run.scratch().resolve(UUID.randomUUID() + ".out");
        Path output = folder.resolve(
                Location.nameFor(run.task().name()) + "-" + Times.IN_NAMES.format(Instant.now()) + ".out");
        try {
            new ExternalCommand(run, FlowSettings.COMMAND, run.task().settings().all(FlowSettings.COMMAND))
                    .run(ProcessBuilder.Redirect.to(partial.toFile()));
            LocalFiles.force(partial);
            Files.move(partial, output);
            LocalFiles.force(folder);
            return run.store().stat(LocalFiles.location(output));
        } catch (IOException e) {
            run.books().taskError(Failure.of("keep the output of Command in " + folder, e));
        } catch (Failure failure) {
            run.books().taskError(failure);
        } finally {
            FileUtils.deleteQuietly(partial.toFile());
        }
        return Optional.empty();
    }
}
