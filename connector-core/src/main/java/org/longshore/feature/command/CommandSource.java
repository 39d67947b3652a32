package org.longshore.feature.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.longshore.config.Times;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.report.Effects;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Count;

/**
 * Makes a program's output a source. The output becomes a file in a folder of the state, which is the task's root and is
 * emptied as its files land. So it is as safe from a crash or an outage as any other file.
 *
 * @param makesOutput false for a retry or a repair, which only sends what is waiting
 */
record CommandSource(ProgramRunner programs, boolean makesOutput, Ledger ledger, Effects effects) implements RunHooks {
    @Override
    public void beforeScan() {
        try {
            Files.createDirectories(folder(), LocalFiles.withMode(0700));
        } catch (IOException e) {
            throw Failure.of("create " + folder(), e);
        }
    }

    /** An output that was left out as a duplicate is removed, or one would pile up at every run. */
    @Override
    public boolean takesOver(Entry output) {
        Optional<Row> duplicate = ledger.find(output.location()).filter(Row::isDuplicate);
        duplicate.ifPresent(row -> effects.perform(() -> {
            programs.task().store().remove(output.location());
            ledger.forget(row);
        }));
        return duplicate.isPresent();
    }

    /** The program runs after the scan, so that an output which a crash left waiting cannot replace a newer one. */
    @Override
    public void produce(Offers offers) {
        if (makesOutput) {
            effects.perform(
                    "run Command, and send its output",
                    () -> makeOutput().ifPresent(output -> {
                        programs.reporter().count(Count.SEEN);
                        offers.offer(output);
                    }));
        }
    }

    private Optional<Entry> makeOutput() {
        Task task = programs.task();
        Path partial = programs.scratchFile(".out");
        Path output =
                folder().resolve(Location.nameFor(task.name()) + "-" + Times.IN_NAMES.format(task.now()) + ".out");
        try {
            programs.run(
                    CommandsFeature.COMMAND,
                    task.settings().all(CommandsFeature.COMMAND),
                    ProcessBuilder.Redirect.to(partial.toFile()));
            LocalFiles.force(partial);
            Files.move(partial, output);
            LocalFiles.force(folder());
            return task.source().stat(LocalFiles.location(output));
        } catch (IOException e) {
            programs.reporter().taskFailed(Failure.of("keep the output of Command in " + folder(), e));
        } catch (Failure failure) {
            programs.reporter().taskFailed(failure);
        } finally {
            FileUtils.deleteQuietly(partial.toFile());
        }
        return Optional.empty();
    }

    private Path folder() {
        return LocalFiles.path(programs.task().namespace().roots().get(0));
    }
}
