package org.longshore.send.report;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.longshore.ledger.Outstanding;
import org.longshore.ledger.Row;
import org.longshore.plan.SyncOptions;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Finding;
import org.longshore.wire.Outcome;
import org.longshore.wire.Report;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells people what a run does: in its report, the task's metrics, the log, and the list of what is {@link Outstanding}.
 * No promise rests on any of that. Any thread may call it.
 */
public final class RunReporter {
    private static final Logger LOG = LoggerFactory.getLogger(RunReporter.class);

    private final Task task;
    private final Report report;
    private final Effects effects;
    private final OutstandingUpdates outstanding;
    private final List<Consumer<Location>> missedListeners = new CopyOnWriteArrayList<>();
    private final List<BiConsumer<Location, String>> deferredListeners = new CopyOnWriteArrayList<>();

    public RunReporter(Task task, Report report, Effects effects, Database database, long run) {
        this.task = task;
        this.report = report;
        this.effects = effects;
        outstanding = new OutstandingUpdates(new Outstanding(database, task.key()), run);
    }

    /** The listener hears of each file or folder that fails or is deferred. */
    public void onMissed(Consumer<Location> listener) {
        missedListeners.add(listener);
    }

    /** The listener hears of each file that is deferred, and why. */
    public void onDeferred(BiConsumer<Location, String> listener) {
        deferredListeners.add(listener);
    }

    public void count(Count count) {
        count(count, 1);
    }

    public void count(Count count, long amount) {
        report.add(task.key(), count, amount);
    }

    public long countOf(Count count) {
        return report.of(task.key(), count);
    }

    public void note(String text) {
        report.note(task.key(), text);
    }

    /** What the run is waiting for; empty text when it goes on. */
    public void activity(String text) {
        report.activity(text);
    }

    /** Bytes that have gone to the target, and have no receipt yet. A negative number takes them off again. */
    public void sending(long bytes) {
        report.sending(bytes);
    }

    public void landed(Entry file, Outcome.Landed receipt, boolean isUpdate) {
        landed(file, receipt, isUpdate, 0);
    }

    /** {@code sentEarlier} of its bytes were at the target before this run. */
    public void landed(Entry file, Outcome.Landed receipt, boolean isUpdate, long sentEarlier) {
        Count change = isUpdate ? Count.UPDATED : Count.ADDED;
        count(change);
        count(receipt.adopted() ? Count.ADOPTED : Count.BYTES, receipt.adopted() ? 1 : file.size() - sentEarlier);
        report.sentEarlier(receipt.adopted() ? 0 : sentEarlier);
        effects.perform(() -> task.tally().addLanded(receipt.adopted() ? 0 : file.size()));
        outstanding.remove(file.location());
        effects.changed(change, task.reference(file.location()), receipt.reference());
    }

    /** The file has landed with no byte sent, because the copy of its former name was moved. */
    public void moved(Entry file, String from, Outcome.Landed receipt) {
        count(Count.ADDED);
        effects.perform(() -> task.tally().addLanded(0));
        outstanding.remove(file.location());
        effects.moved(task.reference(file.location()), from, receipt.reference());
    }

    public void deleted(Row row) {
        countDeleted(row);
        trashed(row);
    }

    /** For a name that has left a mirror, whether its copy was moved or went to the trash. */
    public void countDeleted(Row row) {
        count(Count.DELETED);
        effects.perform(() -> task.tally().addDeleted());
        outstanding.remove(row.source());
    }

    public void trashed(Row row) {
        effects.changed(
                Count.DELETED, task.reference(row.source()), row.requireClaim().reference());
    }

    public void renamed(Location oldName) {
        count(Count.RENAMED);
        outstanding.remove(oldName);
    }

    /** What was outstanding of this source no longer is, unless this run reports it again. */
    public void clear(Location source) {
        outstanding.remove(source);
    }

    public void deferred(Location source, String why) {
        deferredListeners.forEach(listener -> listener.accept(source, why));
        missedListeners.forEach(listener -> listener.accept(source));
        outstanding.add(source, Outstanding.Kind.WAITING, false, why);
        count(Count.DEFERRED);
        report.add(new Finding.Deferred(task.reference(source), why));
    }

    /** The deletion guard holds the delete of this source's copy. */
    public void held(Location source, String why) {
        outstanding.add(source, Outstanding.Kind.HELD, true, why);
        report.add(new Finding.Held(task.reference(source)));
    }

    public void failed(Location source, Failure failure) {
        addError(source, false, failure);
        fileError(source, failure.getMessage());
    }

    public void deleteFailed(Location source, Failure failure) {
        addError(source, true, failure);
        fileError(source, failure.getMessage());
    }

    /** A file that is parked, or not yet due for another attempt, is an error of every run. */
    public void stillFailed(Row row) {
        Row.Trouble trouble = row.trouble();
        outstanding.add(row.source(), Outstanding.Kind.FAILED, false, trouble.reason());
        fileError(row.source(), trouble.reason() + " (" + trouble.outlook(task.now()) + ")");
    }

    /** For a file at the target that has no source, such as a marker. */
    public void failedAt(String reference, Failure failure) {
        addError(Outstanding.WHOLE_TASK, false, failure);
        listError(reference, failure.getMessage());
    }

    /** For a failure that is no file's. */
    public void taskFailed(Failure failure) {
        addError(Outstanding.WHOLE_TASK, false, failure);
        count(Count.ERRORS);
        warn(failure.getMessage());
    }

    /** A note that goes to the log too. */
    public void warn(String text) {
        note(text);
        LOG.warn("{}: {}", task.key(), text);
    }

    /** Commits what is outstanding so far, so that others can see it. */
    public void flush() {
        outstanding.flush();
    }

    /** For a run that has reached its end: what it looked at and did not mention is in order. */
    public void finish(SyncOptions options) {
        outstanding.removeTheRest(options);
    }

    private void addError(Location source, boolean deleting, Failure failure) {
        effects.perform(() -> task.tally().addError(failure.fault()));
        outstanding.add(source, Outstanding.Kind.FAILED, deleting, failure.getMessage());
    }

    private void fileError(Location source, String message) {
        missedListeners.forEach(listener -> listener.accept(source));
        listError(task.reference(source), message);
    }

    private void listError(String reference, String message) {
        count(Count.ERRORS);
        report.add(new Finding.Failed(reference, message));
        LOG.warn("{}: {}: {}", task.key(), reference, message);
    }
}
