package org.longshore.aci.status;

import java.util.List;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.aci.call.TaskChoice;
import org.longshore.runtime.Setup;
import org.longshore.runtime.status.FailedFile;
import org.longshore.runtime.status.StatusReader;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** Lists the files whose last attempt failed, a page at a time. */
public record FailedAction(Setup setup, StatusReader status) implements Action {
    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Failed",
                ActionSpec.Role.QUERY,
                "Lists failed and parked files with their reasons, in order of path.",
                Parameter.CONFIG_SECTION,
                Parameter.AFTER,
                Parameter.PAGE_SIZE);
    }

    @Override
    public Reply run(Call call) {
        Node files = new Node("tasks");
        for (Task task : TaskChoice.namedOrAll(setup, call)) {
            for (FailedFile file :
                    status.failed(task, call.exactlyOrEmpty(Parameter.AFTER), call.get(Parameter.PAGE_SIZE))) {
                files.add(new Node("failed")
                        .with("task", file.task())
                        .with("reference", file.reference())
                        .with("path", file.path())
                        .with("message", file.message())
                        .with("attempts", file.attempts())
                        .with("parked", file.parked())
                        .with("outlook", file.outlook()));
            }
        }
        return new Reply.Data(Node.data().add(files));
    }

    /** Reads this action's answer. */
    public static List<FailedFile> read(Node data) {
        return data.all("tasks", "failed").stream()
                .map(file -> new FailedFile(
                        file.attribute("task"),
                        file.attribute("reference"),
                        file.attribute("path"),
                        file.attribute("message"),
                        file.number("attempts"),
                        file.flag("parked"),
                        file.attribute("outlook")))
                .toList();
    }
}
