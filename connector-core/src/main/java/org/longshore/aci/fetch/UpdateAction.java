package org.longshore.aci.fetch;

import java.util.List;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Overrides;
import org.longshore.aci.call.Parameter;
import org.longshore.receive.Change;
import org.longshore.receive.Receiver;
import org.longshore.runtime.Setup;
import org.longshore.wire.xml.IdentifiersXml;

/** Changes the times and fields of files, but not their content. */
record UpdateAction(Setup setup, Receiver receiver) implements FetchAction {
    static final Parameter<String> XML = Parameter.text(
            "IdentifiersXML",
            "The documents and fields: <IdentifiersXML><identifier value=\"ID\"><metadata name=\"F\" value=\"v\"/></identifier></IdentifiersXML>.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Update",
                ActionSpec.Role.ADMIN,
                "Sets LASTMODIFIED, LASTACCESSED and other fields. Fields that it does not name stay.",
                XML,
                Parameter.CONFIG_SECTION);
    }

    @Override
    public Work prepare(Call call) {
        Overrides.apply(setup, spec(), call);
        List<IdentifiersXml> items = IdentifiersXml.read(call.get(XML));
        List<String> identifiers =
                items.stream().map(IdentifiersXml::identifier).toList();
        return ChangeRequest.prepare(
                setup,
                call,
                identifiers,
                (section, identifier, i) -> new Change.Update(
                        section, identifier.reference(), items.get(i).fields()),
                receiver::update);
    }
}
