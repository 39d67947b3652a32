package org.longshore.aci.status;

import java.util.Optional;
import java.util.stream.Collectors;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.keep.StoredHoldings;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.send.Explainer;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.xml.Node;

/** Says where a file is, or why it is not there. */
public record WhyAction(Service service) implements Action {
    private static final Parameter<String> PATH =
            Parameter.text("Path", "A source file, or the reference that it landed at.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Why", ActionSpec.Role.QUERY, "Says where a file is or why it is not there, with its latest events.", PATH);
    }

    @Override
    public Reply run(Call call) {
        String path = call.exactly(PATH);
        Setup setup = service.setup();
        State state = service.state();
        Node data = Node.data();
        for (Task task : setup.tasks().stream().filter(Setup::sends).toList()) {
            Explainer explainer = new Explainer(task, state.database());
            explainer.sourceOf(path).map(explainer::explain).ifPresent(data::add);
        }
        if (data.children().isEmpty()) {
            setup.tasks().stream()
                    .filter(task -> !Setup.sends(task)
                            && task.store().isWritable()
                            && task.namespace().holds(path))
                    .findFirst()
                    .ifPresent(task -> data.add(atTarget(task, path)));
        }
        if (data.children().isEmpty()) {
            String roots = setup.tasks().stream()
                    .filter(Setup::sends)
                    .map(task -> task.namespace().describe())
                    .collect(Collectors.joining(", "));
            data.add(new Node("document")
                    .with("status", "outside")
                    .add(
                            "line",
                            roots.isEmpty()
                                    ? "No task of this connector has ingestion enabled. Ask the connector that sends the files."
                                    : path + " is outside every root (" + roots
                                            + "), and no file has landed at that reference."));
        }
        return new Reply.Data(data);
    }

    /** A target knows what it holds, but not where that came from. */
    private static Node atTarget(Task task, String path) {
        Location location = task.confine(path);
        String reference = task.reference(location);
        Optional<Entry> file = task.store().stat(location).filter(Entry::isFile);
        Node document = new Node("document")
                .with("task", task.name())
                .with("reference", reference)
                .with("status", file.isPresent() ? "stored" : "absent")
                .add(
                        "line",
                        reference
                                + file.map(found -> " is here, with " + found.size() + " bytes.")
                                        .orElse(" is not here as a file.")
                                + " For where it comes from, ask the connector that sends the files.");
        Explainer.describeEarlier(new StoredHoldings(task), reference, document);
        return document;
    }
}
