package org.longshore.aci;

import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.Setup;
import org.longshore.runtime.TaskRunner;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** Forgets a task's ledger, once any run of it has ended. */
record PurgeDatastoreAction(Setup setup, TaskRunner runner) implements Action {
    private static final Parameter<String> SECTION = Parameter.text("Section", "The task whose ledger is forgotten.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "PurgeDatastore",
                ActionSpec.Role.ADMIN,
                "Forgets what a task has landed. Its next run offers every file: identical copies are adopted, and other content is a conflict.",
                SECTION);
    }

    @Override
    public Reply run(Call call) {
        Task task = setup.task(call.get(SECTION));
        return new Reply.Data(Node.data()
                .add("purged", runner.purge(task, runner.jobs().direct("", spec().name()))));
    }
}
