package org.longshore.wire;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.slf4j.LoggerFactory;

/** The result of a fetch action as it grows. Many threads may add to it and read it. */
public final class Report {
    /** How many lines of each kind a run lists. The counts and the log have the rest. */
    public static final int MOST_LISTED = 1000;

    private final Map<String, Map<Count, Long>> counts = new LinkedHashMap<>();
    private final List<FetchResult.DocumentResult> documents = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final Map<Object, Integer> findingsByKind = new HashMap<>();
    private final List<FetchResult.Children> listings = new ArrayList<>();
    private final List<String> jobs = new ArrayList<>();
    private final List<FetchResult.Note> notes = new ArrayList<>();
    private final Set<Count> alwaysShown;
    private volatile String activity = "";
    private final LongAdder sending = new LongAdder();
    private final LongAdder sentEarlier = new LongAdder();
    private Runnable onProgress = () -> {};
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
    public synchronized void add(FetchResult.DocumentResult document) {
        documents.add(document);
    }

    /** Lists the finding, unless {@link #MOST_LISTED} of its kind are listed already. */
    public synchronized void add(Finding finding) {
        Object kind = finding instanceof Finding.Difference difference ? difference.kind() : finding.getClass();
        if (findingsByKind.merge(kind, 1, Integer::sum) <= MOST_LISTED) {
            findings.add(finding);
        }
    }

    public synchronized void add(FetchResult.Children listing) {
        listings.add(listing);
    }

    /** Adds a sentence for the user. */
    public synchronized void note(String task, String text) {
        notes.add(new FetchResult.Note(task, text));
    }

    /** Runs a task's work. An outage that ends it is counted and noted, and a mistake in the config is thrown. */
    public void runUntilOutage(String task, Runnable work) {
        add(task, Count.SEEN, 0);
        try {
            work.run();
        } catch (Failure failure) {
            if (failure.fault() == Fault.INVALID) {
                throw failure;
            }
            count(task, Count.UNAVAILABLE);
            count(task, Count.ERRORS);
            note(task, failure.getMessage());
            LoggerFactory.getLogger("log.synchronize").warn("{}: {}", task, failure.getMessage());
        }
    }

    /** Notes the id of a job that an engine runs for the action. */
    public synchronized void job(String id) {
        jobs.add(id);
    }

    /** What the action is waiting for, if anything. */
    public void activity(String text) {
        activity = text;
    }

    public String activity() {
        return activity;
    }

    /** Whether the action waits for something that holds it up, and not just for its work. */
    public boolean isHeldUp() {
        return activity.startsWith(Progress.HELD_UP);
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

    /** Replaces the estimate, with the bytes that there are to send, or 0 if those are not known. */
    public synchronized void expectInAll(long documents, long bytes) {
        expected = documents;
        expectedBytes = bytes;
    }

    /** Bytes that went on the wire, and whose receipt can be hours away. They are taken off when their request ends. */
    public void sending(long bytes) {
        sending.add(bytes);
    }

    /** Bytes of landed files that an earlier run sent. They count towards the progress, but not as sent. */
    public void sentEarlier(long bytes) {
        sentEarlier.add(bytes);
    }

    /** Whether any file has been sent so far, or is on its way. */
    public boolean hasSent() {
        return sending.sum() > 0 || total(Count.ADDED) + total(Count.UPDATED) > 0;
    }

    /** The action runs once, when someone first asks for the progress. It is for an estimate that takes work. */
    public synchronized void whenProgressIsAsked(Runnable action) {
        onProgress = action;
    }

    public synchronized Progress progress() {
        onProgress.run();
        onProgress = () -> {};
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
        return new Progress(
                activity,
                done,
                Math.max(done, Math.max(expected, total(Count.SEEN))),
                expected >= Math.max(1, total(Count.SEEN)),
                total(Count.BYTES) + sentEarlier.sum(),
                sending.sum(),
                expectedBytes);
    }

    /** All that has been added so far. */
    public synchronized FetchResult result() {
        return new FetchResult(
                counts.keySet().stream().map(this::countsOf).toList(),
                ingesting,
                List.copyOf(documents),
                List.copyOf(findings),
                List.copyOf(listings),
                List.copyOf(jobs),
                List.copyOf(notes));
    }

    public synchronized Counts countsOf(String task) {
        return new Counts(
                task,
                Stream.of(Count.values())
                        .filter(count -> of(task, count) != 0 || count == Count.ERRORS || alwaysShown.contains(count))
                        .collect(Collectors.toMap(count -> count, count -> of(task, count))));
    }

    /** The task's figures in words. */
    public String describe(String task) {
        Counts own = countsOf(task);
        return own.describe(own.figures().keySet());
    }
}
