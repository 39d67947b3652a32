package org.longshore.feature.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.longshore.config.Setting;
import org.longshore.config.Times;
import org.longshore.send.report.RunReporter;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.task.Task;

/** Runs a program in the config's folder. No shell is involved, so no argument is ever read as code. */
record ProgramRunner(Task task, Path scratch, RunReporter reporter, Control control) {
    private static final int TAIL_BYTES = 2000;
    private static final long POLL_MILLIS = 100;

    Path scratchFile(String suffix) {
        return scratch.resolve(task.environment().newId() + suffix);
    }

    /** Fails, with the end of the program's stderr, unless it exits with 0 in time. */
    void run(Setting<?> setting, List<String> words, ProcessBuilder.Redirect output) {
        String program = setting.name() + " (" + words.get(0) + ")";
        Path errors = scratchFile(".err");
        reporter.activity("Running " + setting.name());
        try {
            Process process = new ProcessBuilder(words)
                    .directory(task.settings().config().folder().toFile())
                    .redirectOutput(output)
                    .redirectError(errors.toFile())
                    .start();
            process.getOutputStream().close();
            Duration timeout = task.settings().get(CommandsFeature.TIMEOUT);
            if (!await(process, task.now().plus(timeout))) {
                throw failed(program + " was ended after " + Times.describe(timeout) + " (CommandTimeout)", errors);
            }
            if (process.exitValue() != 0) {
                throw failed(program + " exited with " + process.exitValue(), errors);
            }
        } catch (IOException e) {
            throw Failure.invalid(setting.name() + " cannot run " + words.get(0) + ": " + Failure.reasonOf(e)
                    + "; separate the program and its arguments with commas");
        } finally {
            reporter.activity("");
            FileUtils.deleteQuietly(errors.toFile());
        }
    }

    /** Unless the process ends by itself, ends it and all that it started. */
    private boolean await(Process process, Instant deadline) {
        // Remembered as it grows, because a process whose parent has ended is no longer found from the top.
        Set<ProcessHandle> tree = new LinkedHashSet<>(List.of(process.toHandle()));
        boolean ended = false;
        try {
            while (!ended && !control.isStopped() && task.now().isBefore(deadline)) {
                tree.removeIf(member -> !member.isAlive());
                process.descendants().forEach(tree::add);
                ended = process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            throw Control.interrupted();
        } finally {
            if (!ended) {
                List.copyOf(tree).forEach(member -> member.descendants().forEach(tree::add));
                tree.forEach(ProcessHandle::destroyForcibly);
            }
        }
        if (!ended) {
            control.checkpoint();
        }
        return ended;
    }

    private static Failure failed(String how, Path errors) throws IOException {
        try (InputStream all = Files.newInputStream(errors)) {
            all.skipNBytes(Math.max(0, Files.size(errors) - TAIL_BYTES));
            String tail = new String(all.readNBytes(TAIL_BYTES), UTF_8).strip();
            return Failure.invalid(how + (tail.isEmpty() ? "" : "; its stderr ends: " + tail));
        }
    }
}
