package org.longshore.feature.command;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.report.Effects;
import org.longshore.send.transfer.Transfer;
import org.longshore.spi.Failure;
import org.longshore.state.Outbox;
import org.longshore.wire.Outcome;

/**
 * Runs OnFinishCommand with a manifest of what has landed since it last succeeded.
 *
 * @param manifest a line of JSON for each such file, committed with its receipt
 */
record FinishCommand(ProgramRunner programs, Outbox manifest, Effects effects) implements RunHooks {
    @Override
    public void landed(Transfer transfer, Outcome.Landed receipt) {
        JsonObject line = new JsonObject();
        line.addProperty("source", programs.task().reference(transfer.offer().source()));
        line.addProperty("reference", receipt.reference());
        line.addProperty("stored", receipt.stored());
        line.addProperty("size", receipt.checksum().length());
        line.addProperty("checksum", receipt.checksum().toString());
        manifest.add(line.toString());
    }

    @Override
    public void afterScan(Offers offers) {
        if (!manifest.isEmpty()) {
            effects.perform("run OnFinishCommand", this::runProgram);
        }
    }

    private void runProgram() {
        Path file = programs.scratchFile(".jsonl");
        try {
            try (Writer out = Files.newBufferedWriter(file)) {
                IOConsumer<String> writeLine = line -> out.write(line + "\n");
                manifest.forEach(writeLine.asConsumer());
            }
            List<String> words = programs.task().settings().all(CommandsFeature.ON_FINISH).stream()
                    .map(word -> word.replace("{manifest}", file.toString()))
                    .toList();
            programs.run(CommandsFeature.ON_FINISH, words, ProcessBuilder.Redirect.DISCARD);
            manifest.clear();
        } catch (IOException | UncheckedIOException | Failure e) {
            String why = e instanceof Failure ? e.getMessage() : "cannot write the manifest: " + Failure.reasonOf(e);
            programs.reporter()
                    .taskFailed(Failure.invalid(why + ". The files have landed; the next run tries the command again"));
        } finally {
            FileUtils.deleteQuietly(file.toFile());
        }
    }
}
