package org.longshore.send;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.state.Detached;
import org.longshore.state.Digests;
import org.longshore.state.History;
import org.longshore.state.Landings;
import org.longshore.state.Ledger;
import org.longshore.state.Outstanding;
import org.longshore.state.Row;
import org.longshore.task.Tally;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Finding;
import org.longshore.wire.Outcome;
import org.longshore.wire.Report;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Enters what became of each file: in the ledger, the history, the counts and the log. */
final class Books {
    private static final Logger LOG = LoggerFactory.getLogger(Books.class);
    private static final int MOST_UNCOMMITTED = 500;

    private final Task task;

    private final Ledger ledger;
    private final History history;
    private final Landings landings;
    private final Detached detached;
    /** While there are none, a file that lands is spared a statement. */
    private final boolean mayHaveDetached;

    private final Report report;
    private final Tally tally;
    private final LooseEnds looseEnds;
    private final long run;
    private final boolean dryRun;
    private final List<Flow> flows = new ArrayList<>();
    private final List<Runnable> uncommitted = new ArrayList<>();

    Books(Task task, Database database, Report report, long run, boolean dryRun) {
        this.task = task;

        this.ledger = new Ledger(database);
        this.history = new History(database);
        this.landings = new Landings(database, task.key());
        this.detached = new Detached(database, task.key());
        mayHaveDetached = detached.areThereAny();
        this.report = report;
        this.run = run;
        this.dryRun = dryRun;
        tally = dryRun ? new Tally(task.environment()) : task.tally();
        looseEnds = new LooseEnds(new Outstanding(database, task.key()), run);
    }

    /** The run's optional steps. They need the books themselves, so they are added before the scan starts. */
    List<Flow> flows() {
        return flows;
    }

    LooseEnds looseEnds() {
        return looseEnds;
    }

    Ledger ledger() {
        return ledger;
    }

    void transaction(Runnable work) {
        ledger.database().transaction(work);
    }

    /** For the scanning thread: a change that no promise rests on, so it may share a later commit. */
    void eventually(Runnable change) {
        uncommitted.add(change);
        if (uncommitted.size() >= MOST_UNCOMMITTED) {
            flush();
        }
    }

    void flush() {
        if (!uncommitted.isEmpty()) {
            transaction(() -> uncommitted.forEach(Runnable::run));
            uncommitted.clear();
        }
        looseEnds.flush();
    }

    void landed(Parcel parcel, Outcome.Landed receipt) {
        Entry entry = parcel.entry();
        Offer offer = parcel.offer();
        Row.Claim claim = parcel.claim().confirmed(receipt.checksum());
        ledger.save(Row.of(
                        task.key(),
                        entry,
                        Row.Status.LANDED,
                        receipt.adopted() ? claim.withMode(Row.Claim.ANY_MODE) : claim)
                .with(offer.seen()));
        landings.landed(
                entry.location(), Instant.now(), claim.reference(), receipt.checksum(), offer.mode(), entry.modified());
        if (mayHaveDetached || receipt.adopted()) {
            detached.remove(claim.reference());
        }
        Row.Claim old = offer.oldClaim();
        if (old != null
                && old.landed() != null
                && !old.reference().equals(claim.reference())
                && old.mapping().equals(claim.mapping())) {
            // The script has sent its new content elsewhere, such as to today's partition.
            detached.add(new Detached.Copy(old.reference(), entry.location(), old.landed()));
        }
        String where = receipt.stored().equals(receipt.reference()) ? "" : "stored in " + receipt.stored();
        event(
                entry.location(),
                History.Kind.LANDED,
                receipt.reference(),
                receipt.checksum(),
                receipt.adopted() ? "it was already there" : where);
        Count count = parcel.offer().isUpdate() ? Count.UPDATED : Count.ADDED;
        report.count(task.key(), count);
        report.add(task.key(), receipt.adopted() ? Count.ADOPTED : Count.BYTES, receipt.adopted() ? 1 : entry.size());
        tally.addLanded(receipt.adopted() ? 0 : entry.size());
        looseEnds.remove(entry.location());
        planned(count, task.reference(entry.location()), receipt.reference());
        flows.forEach(flow -> flow.landed(parcel, receipt));
    }

    /** The version moved, but the content did not. */
    void touched(Offer offer, Row.Claim claim) {
        ledger.save(Row.of(task.key(), offer.entry(), Row.Status.LANDED, claim).with(offer.seen()));
        report.count(task.key(), Count.UNCHANGED);
    }

    void failed(Entry entry, @Nullable Row before, Row.@Nullable Claim claim, Failure failure) {
        ledger.save(Row.of(task.key(), entry, Row.Status.FAILED, claim)
                .with(BackOff.after(failure, Row.attemptsAt(entry, before), task.settings())));
        event(
                entry.location(),
                History.Kind.FAILED,
                claim == null ? null : claim.reference(),
                null,
                failure.getMessage());
        error(entry.location(), failure);
    }

    /** Counts and reports a failure that has no row, or whose row already says so. */
    void error(Location source, Failure failure) {
        error(source, false, failure);
    }

    void deleteFailed(Location source, Failure failure) {
        error(source, true, failure);
    }

    private void error(Location source, boolean deleting, Failure failure) {
        tally.addError(failure.fault());
        looseEnds.add(source, Outstanding.Kind.FAILED, deleting, failure.getMessage());
        reportError(source, failure.getMessage());
    }

    /** A file that is parked, or not yet due for another attempt, is an error of every run. */
    void stillFailed(Row row) {
        looseEnds.add(
                row.source(), Outstanding.Kind.FAILED, false, row.trouble().reason());
        reportError(row.source(), row.trouble().reason() + " (" + row.trouble().outlook() + ")");
    }

    /** A file of the sync's own, which has no source. */
    void markerFailed(Outcome.Failed marker) {
        tally.addError(marker.fault());
        looseEnds.add(Outstanding.WHOLE_TASK, Outstanding.Kind.FAILED, false, marker.message());
        reportError(marker.reference(), marker.message());
    }

    private void reportError(Location source, String message) {
        flows.forEach(flow -> flow.missed(source));
        reportError(task.reference(source), message);
    }

    private void reportError(String reference, String message) {
        report.count(task.key(), Count.ERRORS);
        report.add(new Finding.Failed(reference, message));
        LOG.warn("{}: {}: {}", task.key(), reference, message);
    }

    /** A failure that is no file's. */
    void taskError(Failure failure) {
        String message = failure.getMessage();
        tally.addError(failure.fault());
        looseEnds.add(Outstanding.WHOLE_TASK, Outstanding.Kind.FAILED, false, message);
        report.count(task.key(), Count.ERRORS);
        report.note(task.key(), message);
        LOG.warn("{}: {}", task.key(), message);
    }

    void deferred(Location source, String why) {
        flows.forEach(flow -> flow.missed(source));
        if (history.last(task.key(), source, History.Kind.DEFERRED)
                .filter(last -> last.detail().equals(why))
                .isEmpty()) {
            event(source, History.Kind.DEFERRED, null, null, why);
        }
        looseEnds.add(source, Outstanding.Kind.WAITING, false, why);
        report.count(task.key(), Count.DEFERRED);
        report.add(new Finding.Deferred(task.reference(source), why));
    }

    /** A file that landed before keeps its claim, and its copy stays. */
    void dropped(Entry entry, @Nullable Row before, Row.Cause cause, String by) {
        report.count(task.key(), Count.SKIPPED);
        boolean known = before != null
                && before.status() == Row.Status.DROPPED
                && before.trouble().reason().equals(by);
        if (!known || !requireNonNull(before).isAt(entry)) {
            eventually(() -> {
                Row.Claim claim = before == null ? null : before.claim();
                ledger.save(
                        Row.of(task.key(), entry, Row.Status.DROPPED, claim).with(new Row.Trouble(cause, by, 0, null)));
                if (!known) {
                    event(entry.location(), History.Kind.DROPPED, null, null, by);
                }
            });
        }
    }

    /** Forgets a source that is gone and has no copy to delete. */
    void vanished(Row row) {
        if (row.status() == Row.Status.CONSUMED) {
            // A run ended between removing the source and saying so.
            landings.last(row.source(), null)
                    .ifPresent(landed -> consumed(row.source(), landed.reference(), landed.checksum(), "taken away"));
        }
        ledger.forget(row);
    }

    void consumed(Location source, String reference, Checksum checksum, String how) {
        new Digests(ledger.database()).keep(task.key(), source, reference);
        detached.add(new Detached.Copy(reference, source, checksum));
        event(source, History.Kind.CONSUMED, reference, checksum, how);
    }

    /** The source has gone, and its copy stays. */
    void archived(Row row, Row.Claim claim) {
        ledger.save(row.with(Row.Status.GONE, claim).with(Row.Trouble.NONE));
        event(row.source(), History.Kind.ARCHIVED, claim.reference(), claim.landed(), "it left the source");
        report.count(task.key(), Count.ARCHIVED);
    }

    /** The source has landed under another name, and has no copy under this one any more. */
    void renamed(Row row, Location to) {
        ledger.forget(row);
        landings.ended(row.source(), Instant.now(), to);
        event(row.source(), History.Kind.RENAMED, null, null, "to " + task.reference(to));
        looseEnds.remove(row.source());
        report.count(task.key(), Count.RENAMED);
    }

    /** An archive's copy has become an earlier version, to make way for a file or folder that has taken its place. */
    void retired(Row row, Row.Claim claim) {
        ledger.forget(row);
        landings.ended(row.source(), Instant.now(), null);
        event(
                row.source(),
                History.Kind.ARCHIVED,
                claim.reference(),
                claim.landed(),
                "kept as an earlier version, because something else has taken its place");
    }

    void held(Location source, String why) {
        looseEnds.add(source, Outstanding.Kind.HELD, true, why);
        report.add(new Finding.Held(task.reference(source)));
    }

    void deleted(Row row, Row.Claim claim) {
        ledger.forget(row);
        landings.ended(row.source(), Instant.now(), null);
        event(row.source(), History.Kind.DELETED, claim.reference(), claim.landed(), "");
        looseEnds.remove(row.source());
        countDeleted(row, claim);
    }

    void countDeleted(Row row, Row.Claim claim) {
        tally.addDeleted();
        report.count(task.key(), Count.DELETED);
        planned(Count.DELETED, task.reference(row.source()), claim.reference());
    }

    void event(
            Location source,
            History.Kind kind,
            @Nullable String reference,
            @Nullable Checksum checksum,
            String detail) {
        history.add(new History.Event(Instant.now(), run, task.key(), source, kind, reference, checksum, detail));
    }

    /** Lists a change of a dry run, or logs a real one. */
    void planned(Count what, String source, String reference) {
        if (dryRun) {
            report.add(new Finding.Planned(what, source, reference));
        } else {
            LOG.debug("{}: {} {} from {}", task.key(), what.label(), reference, source);
        }
    }
}
