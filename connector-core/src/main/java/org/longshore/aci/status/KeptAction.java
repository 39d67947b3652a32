package org.longshore.aci.status;

import java.util.List;
import java.util.Optional;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.aci.call.TaskChoice;
import org.longshore.runtime.Setup;
import org.longshore.runtime.status.KeptStatus;
import org.longshore.runtime.status.StatusReader;
import org.longshore.task.Task;
import org.longshore.wire.xml.KeptXml;
import org.longshore.wire.xml.Node;

/** Gives the size of what each task keeps beside the landed files. */
public record KeptAction(Setup setup, StatusReader status) implements Action {
    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Kept",
                ActionSpec.Role.ADMIN,
                "Gives the size of each task's earlier versions, trash and waiting parts. A sending task asks its target.",
                Parameter.SENDER,
                Parameter.CONFIG_SECTION);
    }

    @Override
    public Reply run(Call call) {
        String sender = call.text(Parameter.SENDER);
        Node data = Node.data();
        for (Task task : TaskChoice.namedOrAll(setup, call)) {
            KeptStatus kept = status.kept(task, sender);
            Node node = new Node("task")
                    .with("name", kept.task())
                    .with("keptunknown", kept.unknown().orElse(null));
            kept.sizes().ifPresent(sizes -> KeptXml.write(sizes, node));
            data.add(node);
        }
        return new Reply.Data(data);
    }

    /** Reads this action's answer. */
    public static List<KeptStatus> read(Node data) {
        return data.all("task").stream()
                .map(task -> new KeptStatus(
                        task.attribute("name"),
                        KeptXml.read(task),
                        Optional.ofNullable(task.attributeOrNull("keptunknown"))))
                .toList();
    }
}
