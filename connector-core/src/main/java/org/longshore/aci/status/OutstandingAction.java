package org.longshore.aci.status;

import java.util.List;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.aci.call.TaskChoice;
import org.longshore.config.Type;
import org.longshore.ledger.Outstanding;
import org.longshore.runtime.Setup;
import org.longshore.runtime.status.StatusReader;
import org.longshore.runtime.status.UndoneItem;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** Lists what a task's runs have had to leave undone, a page at a time. */
public record OutstandingAction(Setup setup, StatusReader status) implements Action {
    private enum Kind {
        FAILED,
        WAITING,
        HELD,
        LOST
    }

    private static final Parameter<Kind> KIND = new Parameter<>(
            "Kind",
            Type.oneOf(Kind.class),
            "Failed",
            "Files and folders that failed, files that are waiting, deletes that the guard holds, or copies that verify found missing or altered.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Outstanding",
                ActionSpec.Role.QUERY,
                "Lists what the latest runs left undone, with the reasons, in order of path.",
                KIND,
                Parameter.CONFIG_SECTION,
                Parameter.AFTER,
                Parameter.PAGE_SIZE);
    }

    @Override
    public Reply run(Call call) {
        Node data = Node.data();
        for (Task task : TaskChoice.namedOrAll(setup, call)) {
            for (UndoneItem item :
                    page(task, call.get(KIND), call.exactlyOrEmpty(Parameter.AFTER), call.get(Parameter.PAGE_SIZE))) {
                data.add(new Node("item")
                        .with("task", item.task())
                        .with("reference", item.reference().orElse(null))
                        .with("path", item.path())
                        .with("message", item.message())
                        .with("deleting", item.deleting())
                        .with("since", item.since().getEpochSecond())
                        .with("outlook", item.outlook().orElse(null)));
            }
        }
        return new Reply.Data(data);
    }

    private List<UndoneItem> page(Task task, Kind kind, String after, int most) {
        return kind == Kind.LOST
                ? status.lost(task, after, most)
                : status.undone(task, Outstanding.Kind.valueOf(kind.name()), after, most);
    }
}
