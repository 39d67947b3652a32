package org.longshore.aci.status;

import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.check.Check;
import org.longshore.wire.ErrorCode;
import org.longshore.wire.xml.Node;

/** Tries, step by step, what the config names. */
public record CheckAction(Check check) implements Action {
    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Check",
                ActionSpec.Role.ADMIN,
                "Reads the state file for damage, and tries each task's scripts, folders, a write, and its ingest target.");
    }

    @Override
    public Reply run(Call call) {
        Node data = Node.data();
        for (Check.Result step : check.run()) {
            data.add(Node.leaf("step", step.text())
                    .with("task", step.task())
                    .with("name", step.name())
                    .with("errorcode", step.failure().map(ErrorCode::of).orElse(null)));
        }
        return new Reply.Data(data);
    }
}
