package org.longshore.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.longshore.action.Call;
import org.longshore.action.PreviewAction;
import org.longshore.action.Reply;
import org.longshore.action.Setup;
import org.longshore.spi.Failure;
import org.longshore.wire.xml.Node;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "lua",
        description = "Shows the reference and fields that each file would get. It sends nothing.",
        footer = {Main.EXAMPLE + " /srv/docs/q1.csv"})
final class LuaCommand extends ConfigCommand {
    @Parameters(index = "1..*", arity = "1..*", paramLabel = "PATH", description = "Source files.")
    private List<String> paths = new ArrayList<>();

    @Override
    boolean showsLog() {
        return true;
    }

    // Always in this process, so that it tries the config as it is now.
    @Override
    Exit run(Setup setup) {
        setup.loadScripts();
        Exit exit = Exit.DONE;
        for (String path : paths) {
            String reference = referenceOf(setup, path);
            try {
                ((Reply.Data) new PreviewAction(setup).run(Call.of(Map.of("Path", reference))))
                        .node()
                        .children()
                        .forEach(document -> print(reference, document));
            } catch (Failure failure) {
                Terminal.complain("failed: " + reference + ": " + failure.getMessage());
                exit = Exit.FAILURES;
            }
        }
        return exit;
    }

    private static void print(String source, Node document) {
        Terminal.say(source + " (task " + document.attribute("task") + ")");
        if (!document.attribute("filter").isEmpty()) {
            Terminal.say("  a sync leaves it out, because of the filter " + document.attribute("filter"));
        }
        Terminal.say(
                document.attribute("droppedby").isEmpty()
                        ? "  reference  " + document.attribute("reference")
                        : "  dropped by " + document.attribute("droppedby"));
        document.all("field")
                .forEach(field -> Terminal.say("  field      " + field.attribute("name") + "=" + field.text()));
        document.all("fact")
                .forEach(field -> Terminal.say("  not stored " + field.attribute("name") + "=" + field.text()));
    }
}
