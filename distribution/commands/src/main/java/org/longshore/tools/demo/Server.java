package org.longshore.tools.demo;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Program;
import org.longshore.tools.process.Workspace;

/** A program that serves until it is stopped, and can be started again on the same ports and files. */
public abstract sealed class Server permits HdfsServer, ConnectorServer {
    private final Workspace workspace;
    private final String name;
    private @Nullable Program program;

    Server(Workspace workspace, String name) {
        this.workspace = workspace;
        this.name = name;
    }

    abstract ProcessBuilder command();

    abstract boolean isReady(Program started);

    /** Returns once it is ready for requests. */
    public final void start() {
        start("");
    }

    public final void start(String javaOptions) {
        Program started = workspace.start(Launcher.withJavaOptions(command(), javaOptions));
        program = started;
        started.awaitReady(name, () -> isReady(started));
    }

    /** The process of the latest start. */
    public final Program program() {
        return Objects.requireNonNull(program, name + " was never started");
    }
}
