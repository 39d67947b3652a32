package org.longshore.cli;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.longshore.cli.log.Logs;
import org.longshore.cli.output.Terminal;
import org.longshore.config.ConfigException;
import org.longshore.runtime.Version;
import org.longshore.runtime.pair.PairConnector;
import org.longshore.spi.Connector;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;

/** The {@code main} of every connector. */
@Command(
        mixinStandardHelpOptions = true,
        versionProvider = Main.VersionLine.class,
        footerHeading = "%nExamples:%n",
        footer = {
            "  ${COMMAND-FULL-NAME} check " + Main.CONFIG,
            "  ${COMMAND-FULL-NAME} serve " + Main.CONFIG,
            "  ${COMMAND-FULL-NAME} sync --help"
        },
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            ServeCommand.class,
            CheckCommand.class,
            StatusCommand.class,
            SyncCommand.class,
            VerifyCommand.class,
            WhyCommand.class,
            HistoryCommand.class,
            FailedCommand.class,
            RetryCommand.class,
            RestoreCommand.class,
            ReloadCommand.class,
            BackupCommand.class,
            RestoreStateCommand.class,
            LuaCommand.class,
            InsertCommand.class,
            LsCommand.class,
            CatCommand.class
        })
public final class Main {
    private static final String NAME_PROPERTY = "longshore.connector";
    /** For help texts, where picocli fills in the variables. */
    static final String CONFIG = "${sys:" + NAME_PROPERTY + "}.cfg";

    static final String EXAMPLE = "  ${COMMAND-FULL-NAME} " + CONFIG;

    @SuppressWarnings("NullAway.Init") // Shell completion reads the declarations of a Main that has none.
    private Connector connector;

    private Main() {}

    public static void run(Connector connector, String... arguments) {
        Logs.silence();
        System.setProperty(NAME_PROPERTY, connector.name());
        System.exit(execute(commandsOf(connector).setCommandName("longshore " + connector.name()), arguments));
    }

    /** Whether {@link #runBothEnds} has a command of this name. */
    public static boolean hasCommand(String name) {
        return name.equals(CopyCommand.NAME)
                || Stream.of(Main.class.getAnnotation(Command.class).subcommands())
                        .anyMatch(
                                type -> type.getAnnotation(Command.class).name().equals(name));
    }

    /** Runs {@code copy}, or a command on a config whose tasks have SourceUri and TargetUri. */
    public static void runBothEnds(String... arguments) {

        if (arguments[0].equals(CopyCommand.NAME)) {
            CompletableFuture<PairConnector> connector = EarlyStart.of(List.of(arguments));
            // Reading the other commands' declarations would slow every copy's start.
            CommandLine copy =
                    new CommandLine(new CopyCommand(connector::join)).setCommandName("longshore " + CopyCommand.NAME);
            System.exit(execute(copy, Arrays.copyOfRange(arguments, 1, arguments.length)));
        }
        Logs.silence();
        System.setProperty(NAME_PROPERTY, "job");
        System.exit(execute(commandsOf(PairConnector.load()).setCommandName("longshore"), arguments));
    }

    /** The commands of {@link #runBothEnds}, for the help and the completion of the program that calls it. */
    public static List<Class<?>> commandsForBothEnds() {
        System.setProperty(NAME_PROPERTY, "job");
        return Stream.concat(
                        Stream.of(CopyCommand.class),
                        Stream.of(Main.class.getAnnotation(Command.class).subcommands()))
                .toList();
    }

    private static CommandLine commandsOf(Connector connector) {
        Main main = new Main();
        main.connector = connector;
        return new CommandLine(main);
    }

    private static int execute(CommandLine commands, String... arguments) {
        commands.setExpandAtFiles(false).setExecutionExceptionHandler((e, command, parsed) -> report(e));
        commands.getCommandSpec()
                .usageMessage()
                .exitCodeListHeading("%nExit codes:%n")
                .exitCodeList(Exit.meanings());
        return commands.execute(arguments);
    }

    Connector connector() {
        return connector;
    }

    private static int report(Exception e) throws Exception {
        if (!(e instanceof Failure || e instanceof ConfigException)) {
            throw e;
        }
        String.valueOf(e.getMessage()).lines().forEach(line -> Terminal.complain("error: " + line));
        return (e instanceof Failure failure && failure.fault() == Fault.UNAVAILABLE ? Exit.UNAVAILABLE : Exit.USAGE)
                .code();
    }

    static final class VersionLine implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Longshore " + Version.NUMBER};
        }
    }
}
