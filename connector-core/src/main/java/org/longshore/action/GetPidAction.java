package org.longshore.action;

import org.longshore.wire.xml.Node;

/** The health probe. */
record GetPidAction() implements Action {
    @Override
    public Spec spec() {
        return Spec.of(
                "GetPID", Spec.Role.QUERY, "Gives the process id. It answers as soon as the connector is ready.");
    }

    @Override
    public Reply run(Call call) {
        return new Reply.Data(
                Node.data().add("autn:pid", ProcessHandle.current().pid()));
    }
}
