package org.longshore.cli;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.longshore.action.Call;
import org.longshore.action.CheckAction;
import org.longshore.action.Reply;
import org.longshore.action.Setup;
import org.longshore.server.ActionServer;
import org.longshore.wire.ErrorCode;
import org.longshore.wire.xml.Node;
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
        for (Node step : ((Reply.Data) new CheckAction(setup).run(Call.of(Map.of())))
                .node()
                .all("step")) {
            String line = (step.attribute("task") + " " + step.attribute("name")).strip() + ": " + step.text();
            String code = step.attribute("errorcode");
            if (code.isEmpty()) {
                Terminal.say("ok      " + line);
            } else {
                Terminal.complain("FAILED  " + line);
                exit = Collections.max(
                        List.of(exit, code.equals(ErrorCode.ERRORPARAMINVALID.name()) ? Exit.USAGE : Exit.UNAVAILABLE));
            }
        }
        return exit;
    }
}
