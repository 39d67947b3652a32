package org.longshore.tools.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A child process. Its output goes to files, so it never blocks on a full pipe. */
public final class Program {
    private static final Duration START_PATIENCE = Duration.ofMinutes(3);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(20);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Process process;
    private final Path stdout;
    private final Path stderr;

    Program(ProcessBuilder command, Path logs) throws IOException {
        stdout = Files.createTempFile(logs, "", ".out");
        stderr = Files.createTempFile(logs, "", ".err");
        process = command.redirectOutput(stdout.toFile())
                .redirectError(stderr.toFile())
                .start();
        process.getOutputStream().close();
    }

    public long pid() {
        return process.pid();
    }

    /** What it has printed so far. */
    public String output() {
        return read(stdout) + read(stderr);
    }

    /** Waits until the condition holds. If the program ends first, fails with what it printed. */
    public void awaitReady(String name, BooleanSupplier ready) {
        Instant deadline = Instant.now().plus(START_PATIENCE);
        while (!ready.getAsBoolean()) {
            if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                throw ToolException.unavailable(name + " did not start:\n" + output().strip());
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    public Outcome awaitExit() {
        return new Outcome(process.onExit().join().exitValue(), read(stdout), read(stderr));
    }

    /** Asks it to end, as {@code kill} does, and waits until it has. */
    public void stop() {
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        kill();
    }

    /** Ends it as {@code kill -9} does. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    private static String read(Path file) {
        try {
            // Not Files.readString, which would throw on a character that is still half written.
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
