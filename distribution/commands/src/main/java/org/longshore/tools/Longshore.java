package org.longshore.tools;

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
            "  longshore init /srv/docs hdfs://namenode:8020/landing",
            "  longshore filesystem sync --help"
        },
        scope = ScopeType.INHERIT,
        subcommands = {DemoCommand.class, InitCommand.class, CompletionCommand.class})
public final class Longshore {
    private Longshore() {}

    public static void main(String[] args) {
        CommandLine commands = new CommandLine(new Longshore());
        Sibling.ALL.forEach(sibling -> commands.addSubcommand(sibling.name(), sibling.summary()));
        System.exit(Cli.execute(commands, args));
    }
}
