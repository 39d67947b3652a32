package org.longshore.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.longshore.tools.process.Outcome;
import org.longshore.tools.process.Program;
import org.longshore.tools.process.ToolException;
import org.longshore.tools.process.Workspace;

/**
 * One timed piece of work.
 *
 * @param target the HDFS folder that it wrote to
 * @param peaks the peak resident memory of each client process, in KiB
 */
record Run(double seconds, String target, List<Long> peaks) {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+)");

    /** Times a process from start to exit. */
    static Run of(Workspace workspace, ProcessBuilder command, String target) {
        long start = System.nanoTime();
        Program program = workspace.start(command);
        CompletableFuture<Outcome> exit = CompletableFuture.supplyAsync(program::awaitExit);
        CompletableFuture<Long> end = exit.thenApply(outcome -> System.nanoTime());
        // The kernel forgets the peak when the process ends, so it is read all along.
        long peak = 0;
        while (!end.isDone()) {
            peak = Math.max(peak, peakOf(program));
            LockSupport.parkNanos(Duration.ofMillis(25).toNanos());
        }
        Outcome outcome = exit.join();
        if (outcome.exitCode() != 0) {
            throw failure("exit code %s:%n%s".formatted(outcome.exitCode(), outcome.output()));
        }
        return new Run((end.join() - start) / 1e9, target, List.of(peak));
    }

    /** Zero once it has ended, and on a system with no /proc. */
    static long peakOf(Program program) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + program.pid() + "/status")));
            return peak.find() ? Long.parseLong(peak.group(1)) : 0;
        } catch (IOException gone) {
            return 0;
        }
    }

    static ToolException failure(String message) {
        return new ToolException(ToolException.FILES_DIFFER, message.substring(0, Math.min(message.length(), 2000)));
    }

    Run plus(Program server) {
        return new Run(
                seconds,
                target,
                Stream.concat(peaks.stream(), Stream.of(peakOf(server))).toList());
    }
}
