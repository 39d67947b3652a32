package org.longshore.tools.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;

/** Runs a command line, so that every command reports its version and its failures in the same way. */
public final class Cli {
    private Cli() {}

    /** Returns the exit code. */
    public static int execute(CommandLine commands, String... arguments) {
        return commands.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler(Cli::explain)
                .execute(arguments);
    }

    private static int explain(Exception problem, CommandLine command, ParseResult parsed) throws Exception {
        String prefix = command.getCommandSpec().qualifiedName() + ": ";
        if (problem instanceof ToolException known) {
            command.getErr().println(prefix + known.getMessage());
            return known.exitCode();
        }
        if (problem instanceof IOException || problem instanceof UncheckedIOException) {
            command.getErr().println(prefix + "reading or writing failed: " + problem.getMessage());
            return ToolException.UNAVAILABLE;
        }
        throw problem;
    }

    /** What {@code --version} prints. */
    public static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Longshore " + Launcher.version()};
        }
    }
}
