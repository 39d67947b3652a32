package org.longshore.action;

import java.util.Optional;
import org.longshore.config.Type;
import org.longshore.state.Ledger;
import org.longshore.state.Outstanding;
import org.longshore.state.Row;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** Lists what a task's runs have had to leave undone, a page at a time. */
record OutstandingAction(Setup setup, State state) implements Action {
    private static final Parameter<Outstanding.Kind> KIND = new Parameter<>(
            "Kind",
            Type.oneOf(Outstanding.Kind.class),
            "Failed",
            "Files and folders that failed, files that are waiting, or deletes that the guard holds.");

    @Override
    public Spec spec() {
        return Spec.of(
                "Outstanding",
                Spec.Role.QUERY,
                "Lists what the latest runs left undone, with the reasons, in order of path.",
                KIND,
                Parameter.CONFIG_SECTION,
                Parameter.AFTER,
                Parameter.PAGE_SIZE);
    }

    @Override
    public Reply run(Call call) {
        Node data = Node.data();
        for (Task task : TaskChoice.namedOrAll(setup, call)) {
            for (Outstanding.Item item : new Outstanding(state.database(), task.key())
                    .page(call.get(KIND), call.exactlyOrEmpty(Parameter.AFTER), call.get(Parameter.PAGE_SIZE))) {
                Optional<Row> failed = item.deleting()
                        ? Optional.empty()
                        : new Ledger(state.database())
                                .find(task.key(), item.source())
                                .filter(row -> row.status() == Row.Status.FAILED);
                data.add(new Node("item")
                        .with("task", task.name())
                        .with(
                                "reference",
                                item.source().equals(Outstanding.WHOLE_TASK) ? null : task.reference(item.source()))
                        .with("path", item.source().path())
                        .with("message", item.reason())
                        .with("since", item.since().getEpochSecond())
                        .with(
                                "outlook",
                                failed.map(row -> row.trouble().outlook()).orElse(null)));
            }
        }
        return new Reply.Data(data);
    }
}
