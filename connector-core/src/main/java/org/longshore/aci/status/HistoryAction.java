package org.longshore.aci.status;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.audit.history.HistoryPage;
import org.longshore.audit.history.HistoryQuery;
import org.longshore.audit.history.TimeSpan;
import org.longshore.config.Type;
import org.longshore.runtime.Service;
import org.longshore.spi.Checksum;
import org.longshore.wire.xml.Node;

/** Lists what has landed, a page at a time. */
public record HistoryAction(Service service) implements Action {
    private static final Type<TimeSpan> TIME = Type.of("date", text -> TimeSpan.parse(text, Instant.now()));
    private static final Parameter<String> PATTERN =
            Parameter.text("Pattern", "A name or path of the source or the target, with * and ? as wildcards.");
    private static final Parameter<TimeSpan> SINCE = new Parameter<>("Since", TIME, "", "List from this time on.");
    private static final Parameter<TimeSpan> UNTIL =
            new Parameter<>("Until", TIME, "", "List up to this time. A day counts to its end.");
    private static final Parameter<String> TASK = Parameter.text("ConfigSection", "The task. By default, all.");
    private static final Parameter<String> AFTER =
            Parameter.text("After", "Go on from an earlier answer, as given by its attribute next.");
    private static final Parameter<Integer> MOST =
            new Parameter<>("MaxResults", Type.integer(1, 10_000), "1000", "List at most this many.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "History",
                ActionSpec.Role.QUERY,
                "Lists each landing, delete and rename with its source, target, size and checksum, oldest first.",
                PATTERN,
                SINCE,
                UNTIL,
                TASK,
                AFTER,
                MOST);
    }

    @Override
    public Reply run(Call call) {
        TimeSpan span = TimeSpan.between(
                call.find(SINCE).orElse(TimeSpan.ALWAYS), call.find(UNTIL).orElse(TimeSpan.ALWAYS));
        HistoryPage page = new HistoryQuery(call.exactlyOrEmpty(PATTERN), span, call.text(TASK))
                .page(service.state().database(), service.setup().tasks(), call.text(AFTER), call.get(MOST));
        return new Reply.Data(Node.data()
                .add(new Node("history")
                        .with("next", page.next().orElse(null))
                        .addAll(page.lines().stream().map(HistoryAction::write).toList())));
    }

    private static Node write(HistoryPage.Line line) {
        return new Node("file")
                .with("time", line.time())
                .with("task", line.task())
                .with("event", line.event())
                .with("source", line.source())
                .with("target", line.target())
                .with("size", line.checksum().length())
                .with("checksum", line.checksum())
                .with("renamedto", line.renamedTo().orElse(null));
    }

    /** The request for one page of a query. */
    public static Map<String, String> request(HistoryQuery query, String after) {
        return Map.of(
                "action",
                "History",
                PATTERN.name(),
                query.pattern(),
                SINCE.name(),
                query.span().first().toString(),
                UNTIL.name(),
                query.span().last().toString(),
                TASK.name(),
                query.task(),
                AFTER.name(),
                after);
    }

    /** Reads this action's answer. */
    public static HistoryPage read(Node data) {
        return new HistoryPage(
                data.all("history", "file").stream()
                        .map(file -> new HistoryPage.Line(
                                Instant.parse(file.attribute("time")),
                                file.attribute("task"),
                                file.attribute("event"),
                                file.attribute("source"),
                                file.attribute("target"),
                                Checksum.parse(file.attribute("checksum")),
                                Optional.ofNullable(file.attributeOrNull("renamedto"))))
                        .toList(),
                Optional.ofNullable(data.all("history").get(0).attributeOrNull("next")));
    }
}
