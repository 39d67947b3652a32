package org.longshore.aci;

import java.util.List;
import java.util.function.Supplier;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.aci.fetch.Fetch;
import org.longshore.config.Setting;
import org.longshore.config.Type;
import org.longshore.runtime.Setup;
import org.longshore.wire.xml.Node;

/** Lists the actions and the settings, from their declarations. */
record HelpAction(Setup setup, Fetch fetch, Supplier<List<ActionSpec>> others) implements Action {
    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Help",
                ActionSpec.Role.QUERY,
                "Lists every action with its parameters, and every setting.",
                Call.RESPONSE_FORMAT);
    }

    @Override
    public Reply run(Call call) {
        Node actions = new Node("actions");
        fetch.specs().forEach(spec -> actions.add(describe(spec, "action=Fetch&FetchAction=" + spec.name())));
        others.get().forEach(spec -> actions.add(describe(spec, "action=" + spec.name())));
        Node settings = new Node("settings");
        for (Setting<?> setting : setup.declared()) {
            settings.add(item("setting", setting.name(), setting.type(), setting.fallback(), setting.help())
                    .with("section", setting.scope().home())
                    .with("overridable", setting.overridable()));
        }
        return new Reply.Data(Node.data().add(actions).add(settings));
    }

    private static Node describe(ActionSpec spec, String request) {
        Node action = new Node("action")
                .with("name", spec.name())
                .with("request", request)
                .with("role", spec.role().label())
                .add("help", spec.help());
        spec.parameters()
                .forEach(parameter -> action.add(
                        item("parameter", parameter.name(), parameter.type(), parameter.fallback(), parameter.help())));
        return action;
    }

    private static Node item(String kind, String name, Type<?> type, String fallback, String help) {
        return Node.leaf(kind, help)
                .with("name", name)
                .with("type", type.name())
                .with("default", fallback.isEmpty() ? null : fallback);
    }
}
