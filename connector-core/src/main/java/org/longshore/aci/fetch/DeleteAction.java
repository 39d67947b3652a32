package org.longshore.aci.fetch;

import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Overrides;
import org.longshore.aci.call.Parameter;
import org.longshore.receive.Change;
import org.longshore.receive.Receiver;
import org.longshore.runtime.Setup;
import org.longshore.spi.Checksum;
import org.longshore.wire.Origin;
import org.longshore.wire.xml.Identifier;

/** Moves files to the trash. */
record DeleteAction(Setup setup, Receiver receiver) implements FetchAction {

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Delete",
                ActionSpec.Role.ADMIN,
                "Moves files to the trash. It never deletes a folder. Remove is another name for it.",
                Parameter.IDENTIFIERS,
                Parameter.CONFIG_SECTION,
                FailedDirectory.PARAMETER);
    }

    @Override
    public Work prepare(Call call) {
        Overrides.apply(setup, spec(), call);
        return ChangeRequest.prepare(
                setup, call, call.all(Parameter.IDENTIFIERS), DeleteAction::decode, receiver::delete);
    }

    private static Change.Delete decode(String section, Identifier identifier, int position) {
        String sent = identifier.properties().get(Identifier.SENT);
        String origin = identifier.properties().get(Identifier.ORIGIN);
        return new Change.Delete(
                section,
                identifier.reference(),
                sent == null ? null : Checksum.parseAll(sent),
                origin == null ? Origin.NONE.keeping(Origin.Keep.TRASH) : Origin.parse(origin));
    }
}
