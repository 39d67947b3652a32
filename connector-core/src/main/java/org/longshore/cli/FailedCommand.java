package org.longshore.cli;

import java.util.List;
import java.util.Map;
import org.longshore.action.Setup;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;
import picocli.CommandLine.Command;

@Command(
        name = "failed",
        description = "Lists failed and parked files, with their reasons. Exits with 1 if there are any.",
        footer = {Main.EXAMPLE})
final class FailedCommand extends ConfigCommand {
    @Override
    Exit run(Setup setup) {
        long count = 0;
        try (Session session = Session.openToRead(setup)) {
            for (Task task : setup.tasks()) {
                List<Node> page = page(session, task, "");
                for (;
                        !page.isEmpty();
                        page = page(session, task, page.get(page.size() - 1).attribute("path"))) {
                    page.forEach(file -> Terminal.say(file.attribute("reference") + ": " + file.attribute("message")
                            + " (" + file.attribute("outlook") + ")"));
                    count += page.size();
                }
            }
        }
        if (count == 0) {
            Terminal.complain("no file has failed");
        }
        return count == 0 ? Exit.DONE : Exit.FAILURES;
    }

    private static List<Node> page(Session session, Task task, String after) {
        return session.call(Map.of("action", "Failed", "ConfigSection", task.name(), "After", after))
                .all("tasks", "failed");
    }
}
