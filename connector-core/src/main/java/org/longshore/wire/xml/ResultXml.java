package org.longshore.wire.xml;

import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.longshore.wire.Count;
import org.longshore.wire.Counts;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Finding;
import org.longshore.wire.Progress;
import org.longshore.wire.QueueEntry;

/** The result and the progress of a fetch action. */
public final class ResultXml {
    private ResultXml() {}

    public static Node write(FetchResult result, String action) {
        Node counts = new Node("documentcounts");
        result.counts().forEach(task -> counts.add(withIngestCounts(task, result)));
        // The vendor's schema has every success before the first failure.
        List<Node> documents = Stream.concat(
                        result.findings().stream().map(DocumentXml::write),
                        result.documents().stream().map(DocumentXml::write))
                .sorted(Comparator.comparing(node -> !node.name().equals(DocumentXml.SUCCESS)))
                .toList();
        Node data = Node.data().add(counts).add(new Node("tasks").addAll(documents));
        result.listings().forEach(listing -> data.add(write(listing)));
        result.jobs().forEach(id -> data.add("job", id));
        result.notes().forEach(note -> data.add(Node.leaf("note", note.text()).with("task", note.task())));
        return data.add("fetchaction", action.toUpperCase(Locale.ROOT));
    }

    /** Reads a Fetch's answer, or a finished action of QueueInfo's. */
    public static FetchResult read(Node data) {
        List<Node> counts = data.all("documentcounts", "documentcount");
        List<Node> listed = data.all("tasks").stream()
                .flatMap(tasks -> tasks.children().stream())
                .toList();
        return new FetchResult(
                counts.stream().map(ResultXml::readCounts).toList(),
                counts.stream().anyMatch(task -> !task.attribute("ingestadded").isEmpty()),
                listed.stream()
                        .filter(DocumentXml::isDocument)
                        .map(DocumentXml::readDocument)
                        .toList(),
                listed.stream()
                        .filter(node -> !DocumentXml.isDocument(node))
                        .flatMap(node -> DocumentXml.readFinding(node).stream())
                        .toList(),
                data.all("identifiers").stream().map(ResultXml::readChildren).toList(),
                data.texts("job"),
                data.all("note").stream()
                        .map(note -> new FetchResult.Note(note.attribute("task"), note.text()))
                        .toList());
    }

    /** Sets the figures as attributes of the node. */
    public static Node write(Counts counts, Node node) {
        node.with("task", counts.task());
        counts.figures().forEach((count, figure) -> node.with(count.label(), figure));
        return node;
    }

    public static Counts readCounts(Node node) {
        Map<Count, Long> figures = new EnumMap<>(Count.class);
        for (Count count : Count.values()) {
            node.optionalNumber(count.label()).ifPresent(figure -> figures.put(count, figure));
        }
        return new Counts(node.attribute("task"), figures);
    }

    /** The vendor counts apart what reached the ingest target. Here a file counts only once it has, so they agree. */
    private static Node withIngestCounts(Counts counts, FetchResult result) {
        Node node = write(counts, new Node("documentcount"));
        // A Retry has seen what it sends. An Update counts files as updated too, but it sees none.
        boolean retried = counts.of(Count.SEEN) > 0 && counts.of(Count.ADDED) + counts.of(Count.UPDATED) > 0;
        if (!result.ingesting() && !retried) {
            return node;
        }
        boolean dryRun = !result.findings(Finding.Planned.class).isEmpty();
        return node.with("ingestadded", dryRun ? 0 : counts.of(Count.ADDED) + counts.of(Count.COLLECTED))
                .with("ingestupdated", dryRun ? 0 : counts.of(Count.UPDATED))
                .with("ingestdeleted", dryRun ? 0 : counts.of(Count.DELETED))
                .with("ingestfailed", dryRun ? 0 : counts.of(Count.ERRORS));
    }

    private static Node write(FetchResult.Children listing) {
        Node group = new Node("identifiers").with("parent_identifier", listing.parent());
        for (FetchResult.Child child : listing.entries()) {
            group.add(Node.leaf("identifier", child.identifier())
                    .with("attributes", child.attributes())
                    .with("name", child.name())
                    .with("type", child.type())
                    .with("size", child.size())
                    .with(
                            "modified",
                            child.modified() == null ? null : child.modified().getEpochSecond()));
        }
        return group;
    }

    private static FetchResult.Children readChildren(Node group) {
        return new FetchResult.Children(
                group.attribute("parent_identifier"),
                group.all("identifier").stream()
                        .map(node -> new FetchResult.Child(
                                node.text(),
                                node.attributeOrNull("attributes"),
                                node.attributeOrNull("name"),
                                node.attributeOrNull("type"),
                                node.optionalNumber("size").orElse(null),
                                node.optionalNumber("modified")
                                        .map(Instant::ofEpochSecond)
                                        .orElse(null)))
                        .toList());
    }

    public static Node write(Progress progress) {
        return new Node("stage")
                .with("title", progress.isWaiting() ? progress.activity() : "Working")
                .with("status", progress.isWaiting() ? "Waiting" : "Processing")
                .with("progress", progress.done())
                .with("maximum", progress.total())
                .with("estimated", progress.estimated())
                .with("bytes", progress.bytes())
                .with("sending", progress.sending())
                .with("maximumbytes", progress.totalBytes());
    }

    public static Progress readProgress(Node stage) {
        return new Progress(
                stage.attribute("status").equals("Waiting") ? stage.attribute("title") : "",
                stage.number("progress"),
                stage.number("maximum"),
                stage.flag("estimated"),
                stage.number("bytes"),
                stage.number("sending"),
                stage.number("maximumbytes"));
    }

    /** Reads one {@code <action>} of QueueInfo's answer. A status that we do not know is taken as not ended. */
    public static QueueEntry readQueueEntry(Node action) {
        QueueEntry.Status status = Stream.of(QueueEntry.Status.values())
                .filter(known -> known.label().equals(action.textOf("status")))
                .findFirst()
                .orElse(QueueEntry.Status.PROCESSING);
        return new QueueEntry(
                status,
                action.textOf("activity"),
                action.textOf("error"),
                read(action).outcomes());
    }
}
