package org.longshore.aci.fetch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.IdentifiedFile;
import org.longshore.aci.call.Overrides;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.TaskChoice;
import org.longshore.config.Config;
import org.longshore.ledger.History;
import org.longshore.ledger.Row;
import org.longshore.ledger.Rows;
import org.longshore.lua.Pipeline;
import org.longshore.runtime.Setup;
import org.longshore.runtime.TaskRunner;
import org.longshore.runtime.collect.CollectOrder;
import org.longshore.runtime.collect.Collector;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Report;
import org.longshore.wire.xml.IdentifiersXml;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.XmlReader;

/** Copies documents to a folder on the connector's host or, with no destination, sends them to the ingest target. */
record CollectAction(Setup setup, State state, TaskRunner runner) implements FetchAction {
    private static final Parameter<String> DESTINATION = Parameter.text(
            "Destination",
            "A folder inside CollectDirectories. <DOC:field> and <ID:property> stand for those values; several values give several copies.");

    @Override
    public ActionSpec spec() {
        return ActionSpec.of(
                "Collect",
                ActionSpec.Role.ADMIN,
                "Copies files, each with an .idx file of its fields, to Destination. Without one it sends them to the ingest target.",
                Parameter.IDENTIFIERS,
                UpdateAction.XML,
                DESTINATION,
                Parameter.CONFIG_SECTION,
                FailedDirectory.PARAMETER);
    }

    @Override
    public Work prepare(Call call) {
        // A listing passes on its own parameters too, and those are no overrides.
        ActionSpec asked = call.text(Fetch.NAME).equalsIgnoreCase("Identifiers")
                ? new IdentifiersAction(setup, this).spec()
                : spec();
        Config config = Overrides.apply(setup, asked, call);
        String destination = call.text(DESTINATION);
        List<CollectOrder> items = new ArrayList<>();
        call.all(Parameter.IDENTIFIERS)
                .forEach(identifier -> items.add(new CollectOrder(identifier, List.of(), destination, "")));
        call.find(UpdateAction.XML).ifPresent(xml -> items.addAll(ordersIn(xml, destination)));
        List<String> identifiers = items.stream().map(CollectOrder::identifier).toList();
        EachIdentifier each = new EachIdentifier(setup, call, Count.COLLECTED);
        if (items.stream()
                .anyMatch(item ->
                        !item.destination().isEmpty() || !item.filename().isEmpty())) {
            if (items.stream().anyMatch(item -> item.destination().isEmpty())) {
                throw Failure.invalid("once a document has a destination or a filename, all need a folder;"
                        + " give each a destination, or the request a Destination");
            }
            Map<Task, Pipeline> pipelines = new HashMap<>();
            return each.inOrder(identifiers, (named, index, job) -> {
                Pipeline pipeline = pipelines.computeIfAbsent(
                        named.task(),
                        task -> Pipeline.load(task.under(config).settings().all(Collector.ACTIONS), task.settings()));
                new Collector(named.task(), named.location(), named.identifier(), items.get(index)).collect(pipeline);
            });
        }
        if (call.parameters().containsKey(Collector.ACTIONS.name())
                || items.stream().anyMatch(item -> !item.fields().isEmpty())) {
            throw Failure.invalid(
                    "CollectActions and metadata apply only with a Destination; to add fields for the ingest target, use IngestActions=META:F=v");
        }
        return ingest(call, config, identifiers, each);
    }

    /** The documents of an IdentifiersXML. A document's own {@code destination} takes the place of the request's. */
    private static List<CollectOrder> ordersIn(String xml, String destination) {
        List<IdentifiersXml> items = IdentifiersXml.read(xml);
        List<Node> nodes = XmlReader.read(xml, "IdentifiersXML").all("identifier");
        return IntStream.range(0, items.size())
                .mapToObj(i -> {
                    String own = nodes.get(i).attribute("destination").strip();
                    return new CollectOrder(
                            items.get(i).identifier(),
                            items.get(i).fields(),
                            own.isEmpty() ? destination : own,
                            nodes.get(i).attribute("filename"));
                })
                .toList();
    }

    private Work ingest(Call call, Config config, List<String> identifiers, EachIdentifier each) {
        Report sent = new Report(Set.of());
        Work listing = each.inOrder(identifiers, (named, index, job) -> requireLanded(named, sent));
        listing.tasks().forEach(task -> TaskChoice.requireSending(task, task.under(config)));
        return new Work(listing.tasks(), job -> {
            job.report().ingesting();
            for (Task task : listing.tasks()) {
                List<Location> files = identifiers.stream()
                        .flatMap(text -> locationIn(task, call, text).stream())
                        .toList();
                if (!files.isEmpty()) {
                    runner.send(task.under(config), files, sent, job);
                }
            }
            listing.body().accept(job);
        });
    }

    private Optional<Location> locationIn(Task task, Call call, String identifier) {
        try {
            IdentifiedFile named = IdentifiedFile.resolve(setup, call, identifier, false);
            return named.task().equals(task)
                    ? Optional.of(task.file(named.location()).location())
                    : Optional.empty();
        } catch (Failure reportedLater) {
            return Optional.empty();
        }
    }

    private void requireLanded(IdentifiedFile named, Report sent) {
        Task task = named.task();
        if (sent.of(task.key(), Count.UNAVAILABLE) > 0) {
            throw Failure.unavailable("the ingest target is unavailable: "
                    + sent.result().notes().stream()
                            .map(FetchResult.Note::text)
                            .findFirst()
                            .orElse(""));
        }
        Optional<Row> row = new Rows(state.database()).find(task.key(), named.location());
        boolean consumed = row.isEmpty()
                && new History(state.database())
                        .last(task.key(), named.location(), History.Kind.CONSUMED)
                        .isPresent()
                && task.store().stat(named.location()).isEmpty();
        if (!consumed) {
            Entry file = task.file(named.location());
            if (row.filter(found -> found.isLandedAs(file)).isEmpty()) {
                throw Failure.conflict("it was not sent: "
                        + row.map(found -> found.trouble().reason())
                                .filter(why -> !why.isEmpty())
                                .orElse("a filter leaves it out, or it is still being written"));
            }
        }
    }
}
