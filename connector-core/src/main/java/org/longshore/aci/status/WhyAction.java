package org.longshore.aci.status;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.audit.Explainer;
import org.longshore.audit.Explanation;
import org.longshore.config.Times;
import org.longshore.feature.Features;
import org.longshore.keep.Area;
import org.longshore.keep.StoredHoldings;
import org.longshore.ledger.History;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Holding;
import org.longshore.wire.http.HttpTransport;
import org.longshore.wire.xml.Node;

/** Says where a file is, or why it is not there. */
public record WhyAction(Service service) implements Action {
    private static final Parameter<String> PATH =
            Parameter.text("Path", "A source file, or the reference that it landed at.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Why",
                ActionSpec.Role.QUERY,
                "Says where a file is or why it is not there, with its latest events.",
                PATH);
    }

    @Override
    public Reply run(Call call) {
        String path = call.exactly(PATH);
        Setup setup = service.setup();
        State state = service.state();
        Node data = Node.data();
        for (Task task : setup.tasks().stream().filter(Setup::sends).toList()) {
            Explainer explainer = new Explainer(task, state.database(), Features.ALL, HttpTransport::new);
            explainer
                    .sourceOf(path)
                    .map(explainer::explain)
                    .map(WhyAction::toNode)
                    .ifPresent(data::add);
        }
        if (data.children().isEmpty()) {
            setup.tasks().stream()
                    .filter(task -> !Setup.sends(task)
                            && task.store().isWritable()
                            && task.namespace().holds(path))
                    .findFirst()
                    .ifPresent(task -> data.add(toNode(Explanation.atTarget(task, path, new StoredHoldings(task)))));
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

    private static Node toNode(Explanation explanation) {
        Node document = new Node("document")
                .with("task", explanation.task())
                .with("source", explanation.source())
                .with("reference", explanation.reference())
                .with("status", explanation.status());
        explanation.lines().forEach(line -> document.add("line", line));
        explanation.earlier().held().forEach(held -> document.add(toNode(held)));
        Optional.ofNullable(explanation.earlier().unknown())
                .ifPresent(why -> document.add("versionsunknown", "Its earlier versions are not known: " + why));
        explanation.events().forEach(event -> document.add("event", describe(event)));
        return document;
    }

    private static Node toNode(Holding held) {
        Instant until = requireNonNull(held.until());
        String at = until.minusMillis(1).toString();
        String place = held.place().equals(Area.Kind.TRASH.label()) ? "In the trash: " : "Earlier version: ";
        return Node.leaf(
                        "version",
                        place + held.size() + " bytes, current until " + Times.FOR_PEOPLE.format(until)
                                + " (restore --at " + at + ")")
                .with("place", held.place())
                .with("size", held.size())
                .with("at", at);
    }

    private static String describe(History.Event event) {
        String details = Stream.of(event.reference(), Objects.toString(event.checksum(), null), event.detail())
                .filter(part -> part != null && !part.isEmpty())
                .collect(Collectors.joining(", "));
        return Times.FOR_PEOPLE.format(event.time()) + "  run " + event.run() + "  "
                + event.kind().name().toLowerCase(Locale.ROOT) + "  " + details;
    }
}
