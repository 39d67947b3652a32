package org.longshore.tools;

import org.longshore.cli.Main;
import org.longshore.cli.log.Logs;
import org.longshore.tools.demo.DemoCommand;
import org.longshore.tools.init.InitCommand;
import org.longshore.tools.process.Cli;
import org.longshore.tools.process.Sibling;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** What {@code bin/longshore} runs for every command that has no program of its own. */
@Command(
        name = "longshore",
        description = "Lands files in HDFS and can prove that it did.",
        mixinStandardHelpOptions = true,
        versionProvider = Cli.Version.class,
        footerHeading = "%nExamples:%n",
        footer = {
            "  longshore demo",
            "  longshore copy /srv/docs hdfs://namenode:8020/landing --save job.cfg",
            "  longshore serve job.cfg",
            "  longshore init /srv/docs hdfs://namenode:8020/landing",
            "  longshore filesystem sync --help"
        },
        scope = ScopeType.INHERIT,
        subcommands = {DemoCommand.class, InitCommand.class, CompletionCommand.class})
public final class Longshore {
    private Longshore() {}

    /** All commands but those of other programs. */
    static CommandLine commands() {
        CommandLine commands = new CommandLine(new Longshore());
        Main.commandsForBothEnds().forEach(commands::addSubcommand);
        return commands;
    }

    public static void main(String[] args) {
        if (args.length > 0 && Main.hasCommand(args[0])) {
            Main.runBothEnds(args);
        }
        Logs.silence();
        CommandLine commands = commands();
        Sibling.ALL.forEach(sibling -> commands.addSubcommand(sibling.name(), sibling.summary()));
        System.exit(Cli.execute(commands, args));
    }
}
