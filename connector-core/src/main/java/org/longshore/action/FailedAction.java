package org.longshore.action;

import org.longshore.state.Ledger;
import org.longshore.state.Row;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** Lists the files whose last attempt failed, a page at a time. */
record FailedAction(Setup setup, State state) implements Action {
    @Override
    public Spec spec() {
        return Spec.of(
                "Failed",
                Spec.Role.QUERY,
                "Lists failed and parked files with their reasons, in order of path.",
                Parameter.CONFIG_SECTION,
                Parameter.AFTER,
                Parameter.PAGE_SIZE);
    }

    @Override
    public Reply run(Call call) {
        Node files = new Node("tasks");
        for (Task task : TaskChoice.namedOrAll(setup, call)) {
            for (Row row : new Ledger(state.database())
                    .failed(task.key(), call.exactlyOrEmpty(Parameter.AFTER), call.get(Parameter.PAGE_SIZE))) {
                files.add(new Node("failed")
                        .with("task", task.name())
                        .with("reference", task.reference(row.source()))
                        .with("path", row.source().path())
                        .with("message", row.trouble().reason())
                        .with("attempts", row.trouble().attempts())
                        .with("parked", row.trouble().isParked())
                        .with("outlook", row.trouble().outlook()));
            }
        }
        return new Reply.Data(Node.data().add(files));
    }
}
