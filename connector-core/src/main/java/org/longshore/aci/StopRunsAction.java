package org.longshore.aci;

import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.Setup;
import org.longshore.runtime.job.Jobs;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** Stops all that a task is sending or is about to send, whoever started it. */
record StopRunsAction(Setup setup, ActionQueue queue, Jobs jobs) implements Action {
    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "StopRuns",
                ActionSpec.Role.ADMIN,
                "Stops a task's sync, retry or verify, also one that a watch started, and cancels those that are queued.",
                Parameter.CONFIG_SECTION);
    }

    @Override
    public Reply run(Call call) {
        Task task = setup.task(call.get(Parameter.CONFIG_SECTION));
        queue.stopRuns(task);
        jobs.stopRuns(task);
        return new Reply.Data(Node.data());
    }
}
