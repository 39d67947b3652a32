package org.longshore.action;

import org.longshore.state.Ledger;
import org.longshore.state.Outstanding;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** Forgets a task's ledger, once any run of it has ended. */
record PurgeDatastoreAction(Setup setup, State state, Jobs jobs) implements Action {
    private static final Parameter<String> SECTION = Parameter.text("Section", "The task whose ledger is forgotten.");

    @Override
    public Spec spec() {
        return Spec.of(
                "PurgeDatastore",
                Spec.Role.ADMIN,
                "Forgets what a task has landed. Its next run offers every file: identical copies are adopted, and other content is a conflict.",
                SECTION);
    }

    @Override
    public Reply run(Call call) {
        Task task = setup.task(call.get(SECTION));
        Node data = Node.data();
        jobs.inTurn(task, Job.direct("", spec().name()), () -> {
            new Outstanding(state.database(), task.key()).clear();
            data.add("purged", new Ledger(state.database()).forgetAll(task.key()));
        });
        return new Reply.Data(data);
    }
}
