package org.longshore.cli;

import java.util.Collections;
import java.util.List;
import org.longshore.cli.output.Terminal;
import org.longshore.runtime.Setup;
import org.longshore.runtime.Targets;
import org.longshore.runtime.check.Check;
import org.longshore.server.ActionServer;
import org.longshore.spi.Fault;
import picocli.CommandLine.Command;

@Command(
        name = "check",
        description = "Validates the config and its scripts, then tries what they name.",
        footer = {Main.EXAMPLE})
final class CheckCommand extends ConfigCommand {
    // Always in this process: it is the file as it is now that must be tried, not as a serving connector read it.
    @Override
    Exit run(Setup setup) {
        setup.loadScripts();
        ActionServer.validate(setup.settings()).ifPresent(warning -> Terminal.complain("warning: " + warning));
        Terminal.say("ok      config: " + setup.config().file() + " and its scripts are valid");
        Exit exit = Exit.DONE;
        List<Check.Result> steps;
        try (Targets targets = new Targets(setup)) {
            steps = new Check(setup, targets).run();
        }
        for (Check.Result step : steps) {
            String line = (step.task() + " " + step.name()).strip() + ": " + step.text();
            if (step.failure().isEmpty()) {
                Terminal.say("ok      " + line);
            } else {
                Terminal.complain("FAILED  " + line);
                boolean inConfig = step.failure().get().fault() == Fault.INVALID;
                exit = Collections.max(List.of(exit, inConfig ? Exit.USAGE : Exit.UNAVAILABLE));
            }
        }
        return exit;
    }
}
