package org.longshore.send;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;
import org.longshore.spi.Failure;
import org.longshore.state.Debts;
import org.longshore.wire.Outcome;

/** Runs OnFinishCommand with a manifest of what has landed since it last succeeded. */
final class FinishCommand implements Flow {
    private final Run run;
    private final Debts manifest;

    FinishCommand(Run run) {
        this.run = run;
        manifest = new Debts(run.database(), run.key(), "manifest");
    }

    @Override
    public void landed(Parcel parcel, Outcome.Landed receipt) {
        JsonObject line = new JsonObject();
        line.addProperty("source", run.task().reference(parcel.entry().location()));
        line.addProperty("reference", receipt.reference());
        line.addProperty("stored", receipt.stored());
        line.addProperty("size", receipt.checksum().length());
        line.addProperty("checksum", receipt.checksum().toString());
        manifest.add(line.toString());
    }

    @Override
    public void finish(Planner planner) {
        if (manifest.isEmpty()) {
            return;
        }
        if (run.options().dryRun()) {
            run.note("would run OnFinishCommand");
            return;
        }
        Path file = run.scratch().resolve(UUID.randomUUID() + ".jsonl");
        try {
            try (Writer out = Files.newBufferedWriter(file)) {
                IOConsumer<String> writeLine = line -> out.write(line + "\n");
                manifest.forEach(writeLine.asConsumer());
            }
            List<String> command = run.task().settings().all(FlowSettings.ON_FINISH).stream()
                    .map(word -> word.replace("{manifest}", file.toString()))
                    .toList();
            new ExternalCommand(run, FlowSettings.ON_FINISH, command).run(ProcessBuilder.Redirect.DISCARD);
            manifest.settleAll();
        } catch (IOException | UncheckedIOException | Failure e) {
            String why = e instanceof Failure ? e.getMessage() : "cannot write the manifest: " + Failure.reasonOf(e);
            run.books()
                    .taskError(Failure.invalid(why + ". The files have landed; the next run tries the command again"));
        } finally {
            FileUtils.deleteQuietly(file.toFile());
        }
    }
}
