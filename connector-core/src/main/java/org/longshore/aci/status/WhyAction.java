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
import org.longshore.runtime.status.WhyResult;
import org.longshore.runtime.status.WhySearch;
import org.longshore.wire.xml.Node;

/** Says where a file is, or why it is not there. */
public record WhyAction(Service service) implements Action {
    private static final Parameter<String> PATH = Parameter.text(
            "Path", "A name, a pattern with * and ?, a folder, or a file's path at the source or at the target.");
    private static final Parameter<Boolean> CHECK =
            Parameter.flag("Check", false, "For a single file: ask the target whether its copy is as it landed.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Why",
                ActionSpec.Role.QUERY,
                "Finds files, and says where each is or why it is not there. A single one comes with its versions and latest events.",
                PATH,
                CHECK);
    }

    @Override
    public Reply run(Call call) {
        WhyResult result = new WhySearch(service, call.get(CHECK)).search(call.exactly(PATH));
        return new Reply.Data(Node.data()
                .add("found", result.found())
                .addAll(result.answers().stream().map(WhyAction::write).toList())
                .add("note", result.note().orElse(null)));
    }

    private static Node write(WhyAnswer answer) {
        Node document = new Node("document")
                .with("task", answer.task())
                .with("source", answer.source())
                .with("reference", answer.reference())
                .with("status", answer.status())
                .with("hascopy", answer.hasCopy());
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
    public static WhyResult read(Node data) {
        return new WhyResult(
                Boolean.parseBoolean(data.textOf("found")),
                readAnswers(data),
                data.texts("note").stream().findFirst());
    }

    private static List<WhyAnswer> readAnswers(Node data) {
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
                        document.flag("hascopy"),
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
