package org.longshore.aci.receiving;

import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.ListingReply;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.receive.Receiver;

/** Streams the references of all files below a folder, for verify to find the extra ones. */
public record ListAction(Receiver receiver) implements Action {

    private static final Parameter<String> FOLDER = Parameter.text("Reference", "The folder.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "List",
                ActionSpec.Role.ADMIN,
                "Streams a line for each file below a folder, with its reference URL-encoded, and then the line: end.",
                FOLDER,
                Parameter.CONFIG_SECTION);
    }

    @Override
    public Reply run(Call call) {
        return ListingReply.of(receiver.list(call.text(Parameter.CONFIG_SECTION), call.exactly(FOLDER))::walk);
    }
}
