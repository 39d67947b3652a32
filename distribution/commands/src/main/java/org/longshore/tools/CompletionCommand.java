package org.longshore.tools;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.longshore.tools.process.Sibling;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
        name = "completion",
        description = "Prints a script that makes bash or zsh complete commands, options and file names.",
        footer = {"  source <(longshore completion)", "  longshore completion > /etc/bash_completion.d/longshore"})
final class CompletionCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        CommandLine commands = Longshore.commands();
        for (Sibling sibling : Sibling.ALL) {
            if (sibling.isInstalled()) {
                commands.addSubcommand(sibling.name(), sibling.declarations());
            }
        }
        System.out.print(AutoComplete.bash("longshore", commands));
        return ExitCode.OK;
    }
}
