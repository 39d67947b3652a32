package org.longshore.aci.status;

import java.time.Instant;
import java.util.List;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.Service;
import org.longshore.runtime.status.WhyAnswer;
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
        return new Reply.Data(Node.data()
                .addAll(WhyAnswer.of(service, call.exactly(PATH)).stream()
                        .map(WhyAction::write)
                        .toList()));
    }

    private static Node write(WhyAnswer answer) {
        Node document = new Node("document")
                .with("task", answer.task())
                .with("source", answer.source())
                .with("reference", answer.reference())
                .with("status", answer.status());
        answer.lines().forEach(line -> document.add("line", line));
        for (WhyAnswer.Earlier version : answer.versions()) {
            document.add(Node.leaf("version", version.text())
                    .with("place", version.place())
                    .with("size", version.size())
                    .with("at", version.at()));
        }
        answer.versionsUnknown().ifPresent(why -> document.add("versionsunknown", why));
        answer.events().forEach(event -> document.add("event", event));
        return document;
    }

    /** Reads this action's answer. */
    public static List<WhyAnswer> read(Node data) {
        return data.all("document").stream()
                .map(document -> new WhyAnswer(
                        document.attributeOrNull("task"),
                        document.attributeOrNull("source"),
                        document.attributeOrNull("reference"),
                        document.attribute("status"),
                        document.texts("line"),
                        document.all("version").stream()
                                .map(WhyAction::readVersion)
                                .toList(),
                        document.texts("versionsunknown").stream().findFirst(),
                        document.texts("event")))
                .toList();
    }

    private static WhyAnswer.Earlier readVersion(Node version) {
        return new WhyAnswer.Earlier(
                version.attribute("place"),
                version.number("size"),
                Instant.parse(version.attribute("at")),
                version.text());
    }
}
