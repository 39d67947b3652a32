package org.longshore.aci.status;

import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.probe.Probing;
import org.longshore.runtime.status.StatusReader;

/** Says how each task stands, what has run lately, and how fast. Times are in seconds since 1970. */
public record OverviewAction(StatusReader status) implements Action {
    private static final Parameter<Boolean> FRESH = Parameter.flag(
            "Fresh",
            false,
            "Ask each task's storage and target now, and wait for them. By default an answer of the last seconds will do.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Overview",
                ActionSpec.Role.QUERY,
                "Gives each task's state, progress and next run, the latest runs, and the throughput of the last ten minutes.",
                FRESH);
    }

    @Override
    public Reply run(Call call) {
        return new Reply.Data(OverviewXml.write(status.overview(call.get(FRESH) ? Probing.PATIENT : Probing.RECENT)));
    }
}
