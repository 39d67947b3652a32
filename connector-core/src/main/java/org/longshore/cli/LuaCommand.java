package org.longshore.cli;

import java.util.ArrayList;
import java.util.List;
import org.longshore.cli.output.Terminal;
import org.longshore.runtime.Setup;
import org.longshore.runtime.check.Preview;
import org.longshore.spi.Failure;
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
                Preview.of(setup, reference).forEach(preview -> print(reference, preview));
            } catch (Failure failure) {
                Terminal.complain("failed: " + reference + ": " + failure.getMessage());
                exit = Exit.FAILURES;
            }
        }
        return exit;
    }

    private static void print(String source, Preview preview) {
        Terminal.say(source + " (task " + preview.task() + ")");
        preview.filter().ifPresent(filter -> Terminal.say("  a sync leaves it out, because of the filter " + filter));
        preview.document()
                .ifPresentOrElse(
                        document -> {
                            Terminal.say("  reference  " + document.reference());
                            document.fields()
                                    .forEach(field ->
                                            Terminal.say("  field      " + field.name() + "=" + field.value()));
                        },
                        () -> Terminal.say("  dropped by " + preview.droppedBy()));
        preview.unstored().forEach(field -> Terminal.say("  not stored " + field.name() + "=" + field.value()));
    }
}
