package org.longshore.wire;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The result of a fetch action as it grows. Many threads may add to it and read it. */
public final class Report {
    /** How many lines of each kind a run lists. The counts and the log have the rest. */
    public static final int MOST_LISTED = 1000;

    private final Map<String, Map<Count, Long>> counts = new LinkedHashMap<>();
    private final List<Node> documents = new ArrayList<>();
    private final Map<String, Integer> listed = new HashMap<>();
    private final List<Node> extras = new ArrayList<>();
    private final Set<Count> alwaysShown;
    private volatile String activity = "";
    private final LongAdder sent = new LongAdder();
    private boolean ingesting;
    private long expected;
    private long expectedBytes;
    private long doneElsewhere;

    public Report(Set<Count> alwaysShown) {
        this.alwaysShown = alwaysShown;
        ingesting = alwaysShown.contains(Count.ADDED);
    }

    /** Says that the action's documents go to the ingest target, as a Synchronize's do. */
    public synchronized void ingesting() {
        ingesting = true;
    }

    public void count(String task, Count count) {
        add(task, count, 1);
    }

    public synchronized void add(String task, Count count, long amount) {
        counts.computeIfAbsent(task, absent -> new EnumMap<>(Count.class)).merge(count, amount, Long::sum);
    }

    public synchronized long of(String task, Count count) {
        return counts.getOrDefault(task, Map.of()).getOrDefault(count, 0L);
    }

    public synchronized long total(Count count) {
        return counts.values().stream()
                .mapToLong(task -> task.getOrDefault(count, 0L))
                .sum();
    }

    /** Lists one of the documents that the request named. */
    public synchronized void document(Node outcome) {
        documents.add(outcome);
    }

    /** Lists one of a run's documents, of which there can be any number. */
    public synchronized void sample(Node outcome) {
        if (listed.merge(outcome.name(), 1, Integer::sum) <= MOST_LISTED) {
            documents.add(outcome);
        }
    }

    public void add(Finding finding) {
        sample(finding.toNode());
    }

    /** Adds a sentence for the user. */
    public void note(String task, String text) {
        extra(Node.leaf("note", text).with("task", task));
    }

    public synchronized void extra(Node node) {
        extras.add(node);
    }

    /** What the action is waiting for, if anything. */
    public void activity(String text) {
        activity = text;
    }

    public String activity() {
        return activity;
    }

    /** How many documents an engine says it has done, whose outcomes are still to come. */
    public synchronized void doneElsewhere(long documents) {
        doneElsewhere = documents;
    }

    /** Raises the estimate of how many documents there are. */
    public synchronized void expect(long more) {
        expected += more;
        expectedBytes = 0;
    }

    /** Replaces the estimate, for a run that has all these bytes to send. */
    public synchronized void expectInAll(long documents, long bytes) {
        expected = documents;
        expectedBytes = bytes;
    }

    /** Bytes that went on the wire. Their receipt can be hours away. */
    public void sent(long bytes) {
        sent.add(bytes);
    }

    public synchronized Node progress() {
        long done = Stream.of(
                                Count.ADDED,
                                Count.UPDATED,
                                Count.UNCHANGED,
                                Count.DEFERRED,
                                Count.SKIPPED,
                                Count.INSERTED,
                                Count.COLLECTED,
                                Count.DELETED,
                                Count.VERIFIED,
                                Count.MISSING,
                                Count.ALTERED,
                                Count.ERRORS)
                        .mapToLong(this::total)
                        .sum()
                + doneElsewhere;
        return new Node("stage")
                .with("title", activity.isEmpty() ? "Working" : activity)
                .with("status", activity.isEmpty() ? "Processing" : "Waiting")
                .with("progress", done)
                .with("maximum", Math.max(done, Math.max(expected, total(Count.SEEN))))
                .with("estimated", expected >= Math.max(1, total(Count.SEEN)))
                .with("bytes", Math.max(sent.sum(), total(Count.BYTES)))
                .with("maximumbytes", expectedBytes);
    }

    public synchronized Node toNode() {
        Node all = new Node("documentcounts");
        counts.keySet().forEach(task -> all.add(withIngestCounts(countsOf(task), task)));
        // The vendor's schema has every success before the first failure.
        List<Node> ordered = documents.stream()
                .sorted(Comparator.comparing(document -> !document.name().equals("success")))
                .toList();
        return Node.data().add(all).add(new Node("tasks").addAll(ordered)).addAll(extras);
    }

    /** The vendor counts apart what reached the ingest target. Here a file counts only once it has, so they agree. */
    private Node withIngestCounts(Node node, String task) {
        // A Retry has seen what it sends. An Update counts files as updated too, but it sees none.
        boolean retried = of(task, Count.SEEN) > 0 && of(task, Count.ADDED) + of(task, Count.UPDATED) > 0;
        if (!ingesting && !retried) {
            return node;
        }
        boolean dryRun = listed.containsKey("planned");
        return node.with("ingestadded", dryRun ? 0 : of(task, Count.ADDED) + of(task, Count.COLLECTED))
                .with("ingestupdated", dryRun ? 0 : of(task, Count.UPDATED))
                .with("ingestdeleted", dryRun ? 0 : of(task, Count.DELETED))
                .with("ingestfailed", dryRun ? 0 : of(task, Count.ERRORS));
    }

    public synchronized Node countsOf(String task) {
        Node node = new Node("documentcount").with("task", task);
        for (Count count : Count.values()) {
            if (of(task, count) != 0 || count == Count.ERRORS || alwaysShown.contains(count)) {
                node.with(count.label(), of(task, count));
            }
        }
        return node;
    }

    /** The figures that are not zero, in words. */
    public String describe(String task) {
        return countsOf(task).attributes().entrySet().stream()
                .filter(figure -> !figure.getKey().equals("task"))
                .map(figure -> figure.getValue() + " " + figure.getKey())
                .collect(Collectors.joining(", "));
    }
}
