package org.longshore.aci.fetch;

import java.util.Map;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Overrides;
import org.longshore.aci.call.Parameter;
import org.longshore.receive.Change;
import org.longshore.receive.Receiver;
import org.longshore.runtime.Setup;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.wire.xml.Identifier;

/** Takes permissions away from files whose sources have lost them. */
record NarrowAction(Setup setup, Receiver receiver) implements FetchAction {
    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Narrow",
                ActionSpec.Role.ADMIN,
                "For a sync: narrows the modes of files, and of their earlier versions, to their sources'.",
                Parameter.IDENTIFIERS,
                Parameter.CONFIG_SECTION);
    }

    @Override
    public Work prepare(Call call) {
        Overrides.apply(setup, spec(), call);
        return ChangeRequest.prepare(
                setup, call, call.all(Parameter.IDENTIFIERS), NarrowAction::decode, receiver::narrow);
    }

    private static Change.Narrow decode(String section, Identifier identifier, int position) {
        Map<String, String> properties = identifier.properties();
        String mode = properties.getOrDefault(Identifier.MODE, "");
        if (!mode.matches("[0-7]{1,3}")) {
            throw Failure.invalid(
                    "the identifier needs the property " + Identifier.MODE + ", an octal mode such as 600");
        }
        return new Change.Narrow(
                section,
                identifier.reference(),
                Checksum.parseAll(properties.getOrDefault(Identifier.SENT, "")),
                Integer.parseInt(mode, 8));
    }
}
