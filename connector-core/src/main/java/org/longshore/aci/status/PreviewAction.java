package org.longshore.aci.status;

import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.Setup;
import org.longshore.runtime.check.Preview;
import org.longshore.wire.xml.Node;

/** Shows what a task's IngestActions make of a file. It sends nothing, and needs no target. */
public record PreviewAction(Setup setup) implements Action {
    static final Parameter<String> PATH = Parameter.text("Path", "A source file, by its reference.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Preview",
                ActionSpec.Role.QUERY,
                "Gives the reference and fields that a file would be sent with.",
                PATH);
    }

    @Override
    public Reply run(Call call) {
        Node data = Node.data();
        for (Preview preview : Preview.of(setup, call.exactly(PATH))) {
            Node node = new Node("document")
                    .with("task", preview.task())
                    .with("filter", preview.filter().orElse(null));
            preview.document()
                    .ifPresentOrElse(
                            document -> {
                                node.with("reference", document.reference());
                                document.fields()
                                        .forEach(field -> node.add(Node.leaf("field", field.value())
                                                .with("name", field.name())));
                            },
                            () -> node.with("droppedby", preview.droppedBy()));
            preview.unstored()
                    .forEach(field -> node.add(Node.leaf("fact", field.value()).with("name", field.name())));
            data.add(node);
        }
        return new Reply.Data(data);
    }
}
