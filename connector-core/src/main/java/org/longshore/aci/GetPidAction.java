package org.longshore.aci;

import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.wire.xml.Node;

/** The health probe. */
record GetPidAction() implements Action {
    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "GetPID", ActionSpec.Role.QUERY, "Gives the process id. It answers as soon as the connector is ready.");
    }

    @Override
    public Reply run(Call call) {
        return new Reply.Data(
                Node.data().add("autn:pid", ProcessHandle.current().pid()));
    }
}
