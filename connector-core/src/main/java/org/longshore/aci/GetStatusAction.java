package org.longshore.aci;

import java.util.Locale;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.aci.fetch.Fetch;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.wire.xml.Node;

/** Says what this connector offers. */
record GetStatusAction(Setup setup, Fetch fetch) implements Action {
    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "GetStatus", ActionSpec.Role.QUERY, "Gives the ports, the fetch actions and the types of identifier.");
    }

    @Override
    public Reply run(Call call) {
        Node actions = new Node("supportedactions");
        fetch.specs()
                .forEach(spec -> actions.add(new Node("action")
                        .with("action", "FETCH")
                        .with("fetchaction", spec.name().toUpperCase(Locale.ROOT))));
        return new Reply.Data(Node.data()
                .add("aciport", setup.settings().find(ServiceSettings.PORT).orElse(null))
                .add(
                        "serviceport",
                        setup.settings().find(ServiceSettings.SERVICE_PORT).orElse(null))
                .add("configdigest", setup.digest())
                .add(actions)
                .add(new Node("identifiertypes")
                        .add(Node.leaf("identifiertype", "Directory").with("attributes", "container"))
                        .add(Node.leaf("identifiertype", "File").with("attributes", "document"))));
    }
}
