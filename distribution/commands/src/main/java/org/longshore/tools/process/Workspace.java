package org.longshore.tools.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FileUtil;

/** A temporary folder and the programs started for it. Closing it, or Ctrl-C, stops them and removes it. */
public final class Workspace implements AutoCloseable {
    private final Path folder;
    private final Deque<Program> newestFirst = new ArrayDeque<>();
    private final Thread onShutdown = new Thread(this::cleanUp);
    private boolean closed;

    private Workspace(Path folder) {
        this.folder = folder;
    }

    public static Workspace create() {
        try {
            Workspace workspace =
                    new Workspace(Files.createTempDirectory("longshore-").toRealPath());
            Runtime.getRuntime().addShutdownHook(workspace.onShutdown);
            // Files below a folder that others cannot enter would all land as private.
            Files.setPosixFilePermissions(workspace.folder, PosixFilePermissions.fromString("rwx--x--x"));
            return workspace;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path folder() {
        return folder;
    }

    public synchronized Program start(ProcessBuilder command) {
        if (closed) {
            throw new IllegalStateException("The workspace is closed");
        }
        try {
            Program program = new Program(command, Files.createDirectories(folder.resolve("output")));
            newestFirst.push(program);
            return program;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        cleanUp();
        try {
            Runtime.getRuntime().removeShutdownHook(onShutdown);
        } catch (IllegalStateException shuttingDown) {
            // After Ctrl-C the programs died under the caller. That is no failure to report, so wait for the end.
            while (true) {
                LockSupport.park();
            }
        }
    }

    private synchronized void cleanUp() {
        if (!closed) {
            closed = true;
            newestFirst.forEach(Program::stop);
            FileUtil.fullyDelete(folder.toFile(), true);
        }
    }
}
