package org.longshore.action;

import java.util.List;
import org.longshore.lua.Pipeline;
import org.longshore.send.Filter;
import org.longshore.send.Mapping;
import org.longshore.spi.Entry;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** Shows what a task's IngestActions make of a file. It sends nothing, and needs no target. */
public record PreviewAction(Setup setup) implements Action {
    static final Parameter<String> PATH = Parameter.text("Path", "A source file, by its reference.");

    @Override
    public Spec spec() {
        return Spec.of(
                "Preview", Spec.Role.QUERY, "Gives the reference and fields that a file would be sent with.", PATH);
    }

    @Override
    public Reply run(Call call) {
        String path = call.exactly(PATH);
        Node data = Node.data();
        List<Task> tasks = setup.tasks().stream()
                .filter(task -> task.namespace().holds(path))
                .toList();
        for (Task task : tasks.isEmpty() ? List.of(setup.taskFor("", path, false)) : tasks) {
            Entry file = task.file(task.confine(path));
            Mapping mapping = new Mapping(task, List.of());
            Node result = new Node("document")
                    .with("task", task.name())
                    .with("filter", new Filter(task).excludes(file).orElse(null));
            mapping.apply(file, Pipeline.Event.ADD)
                    .ifPresentOrElse(
                            document -> {
                                result.with("reference", document.reference());
                                document.fields()
                                        .forEach(field -> result.add(Node.leaf("field", field.value())
                                                .with("name", field.name())));
                                file.fields().stream()
                                        .filter(own -> document.fields().stream()
                                                .noneMatch(field -> field.name().equals(own.name())))
                                        .forEach(field -> result.add(
                                                Node.leaf("fact", field.value()).with("name", field.name())));
                            },
                            () -> result.with("droppedby", mapping.droppedBy()));
            data.add(result);
        }
        return new Reply.Data(data);
    }
}
