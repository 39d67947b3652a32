package org.longshore.send;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Admissions;
import org.longshore.state.Backlog;
import org.longshore.state.Database;
import org.longshore.state.History;
import org.longshore.state.Row;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Outcome;

/** A data file waits for its control file, and the control file waits until the data has landed. */
final class ControlFiles implements Flow {

    private final Run run;
    private final Books books;
    private final ControlName names;
    private final Admissions admissions;
    private final Backlog controls;
    /** Each data file of this run, filed below the path of its control file, with the version of that which admitted it. */
    private final Backlog data;

    private @Nullable Instant waitEnds;

    ControlFiles(Run run, ControlName names) {
        this.run = run;
        this.names = names;
        books = run.books();
        admissions = new Admissions(run.database(), run.key());
        controls = new Backlog(books.ledger().database());
        data = new Backlog(books.ledger().database());
    }

    /** For {@code why}: what this file is waiting for, if it is. */
    static Optional<String> awaited(Task task, Database database, Entry file) {
        return missing(task, file.location())
                .or(() -> task.settings()
                        .find(FlowSettings.CONTROL_FILE)
                        .flatMap(names -> task.store().stat(names.controlOf(file.location())))
                        .filter(control -> isSpent(task, new Admissions(database, task.key()), control, file))
                        .map(control -> "a new control file, because " + task.reference(control.location())
                                + " has already let in other content"));
    }

    /** A control file lets in one content of its data. With ControlCheck its digest says which. */
    private static boolean isSpent(Task task, Admissions admissions, Entry control, Entry data) {
        return task.settings().find(FlowSettings.CONTROL_CHECK).isEmpty()
                && admissions
                        .find(control.location(), data.location())
                        .filter(earlier -> earlier.version().equals(control.version()))
                        .filter(earlier -> earlier.content().length() != data.size()
                                || !earlier.content().equals(task.store().checksum(data)))
                        .isPresent();
    }

    private static Optional<String> missing(Task task, Location file) {
        return task.settings()
                .find(FlowSettings.CONTROL_FILE)
                .flatMap(names -> names.isControl(file)
                        ? Optional.of("its data file, " + task.reference(names.dataOf(file))
                                + (names.byStem() ? ".*" : "") + ", to land first")
                        : Optional.of(names.controlOf(file))
                                .filter(control -> task.store().stat(control).isEmpty())
                                .map(control -> "its control file " + task.reference(control)));
    }

    @Override
    public boolean sees(Entry file) {
        Location location = file.location();
        if (names.isControl(location)) {
            controls.add(location, file.version());
            return false;
        }
        Location control = names.controlOf(location);
        data.add(control.child(location.name()), "");
        if (admissions.find(control, location).isEmpty()) {
            noteEarlierAdmission(file, control);
        }
        // A corrected control file gives its data a fresh start. One that a filter leaves out has no failure to compare
        // with.
        if (rowOf(control)
                .filter(row -> row.status() == Row.Status.DROPPED
                        ? rowOf(location)
                                .filter(own -> own.isDueTo(Row.Cause.MISMATCH))
                                .isPresent()
                        : row.status() == Row.Status.FAILED && !run.store().isUnchanged(row.lastSeen()))
                .isPresent()) {
            books.ledger().retry(run.key(), location);
        }
        return true;
    }

    /** For a file that landed before the task had this ControlFile. */
    private void noteEarlierAdmission(Entry file, Location control) {
        rowOf(file.location())
                .filter(row -> row.isLandedAs(file))
                .map(Row::claim)
                .map(Row.Claim::landed)
                .ifPresent(content -> {
                    try {
                        run.store()
                                .stat(control)
                                .filter(found -> run.store().isUnchanged(file))
                                .ifPresent(found -> books.eventually(() -> admissions.save(
                                        control, file.location(), new Admissions.Admission(found.version(), content))));
                    } catch (Failure reportedByTheScan) {
                        // The next run tries again.
                    }
                });
    }

    @Override
    public void landed(Parcel parcel, Outcome.Landed receipt) {
        Location file = parcel.entry().location();
        Location control = names.controlOf(file);
        if (!names.isControl(file)) {
            data.noteOf(control.child(file.name()))
                    .ifPresent(version ->
                            admissions.save(control, file, new Admissions.Admission(version, receipt.checksum())));
        }
    }

    @Override
    public boolean admits(Offer offer) {
        Location file = offer.entry().location();
        if (names.isControl(file)) {
            return true;
        }
        Optional<Entry> control = settled(names.controlOf(file));
        if (control.isEmpty()) {
            defer(
                    file,
                    "it is waiting for its control file "
                            + names.controlOf(file).name());
            return false;
        }
        if (isSpent(run.task(), admissions, control.get(), offer.entry())) {
            defer(
                    file,
                    "it is waiting for a new control file, because "
                            + control.get().location().name() + " has already let in other content");
            return false;
        }
        ControlCheck.require(run.task(), offer.entry(), control.get());
        if (!run.options().only().isEmpty()
                && !controls.contains(control.get().location())
                && new Filter(run.task()).excludesFile(control.get()).isEmpty()) {
            // It has arrived since this run was given its files, and must not be left behind by its data.
            run.count(Count.SEEN);
            controls.add(control.get().location(), control.get().version());
        }
        data.add(control.get().location().child(file.name()), control.get().version());
        // If it proves to be what has landed already, there will be no receipt, and this control file is spent all the
        // same.
        Optional.ofNullable(offer.oldClaim())
                .map(Row.Claim::landed)
                .filter(content -> content.length() == offer.entry().size()
                        && content.equals(run.store().checksum(offer.entry())))
                .ifPresent(content -> admissions.save(
                        control.get().location(),
                        file,
                        new Admissions.Admission(control.get().version(), content)));
        return true;
    }

    /** The file, if it is there and still. All such waits of a run together take one SettleTime at most. */
    private Optional<Entry> settled(Location control) {
        Duration settleTime = run.setting(SyncSettings.SETTLE_TIME);
        return run.store()
                .stat(control)
                .filter(entry -> entry.isFile() && !run.store().isBeingWritten(control))
                .filter(entry -> {
                    Instant still = Collections.min(List.of(entry.changed(), Instant.now()))
                            .plus(settleTime);
                    if (!still.isAfter(Instant.now())) {
                        return true;
                    }
                    waitEnds = requireNonNullElse(waitEnds, Instant.now().plus(settleTime));
                    if (still.isAfter(waitEnds)) {
                        return false;
                    }
                    run.control().sleep(Duration.between(Instant.now(), still));
                    return run.store().isUnchanged(entry);
                });
    }

    @Override
    public void finish(Planner planner) {
        controls.drain((location, version) -> {
            try {
                settled(location)
                        .ifPresentOrElse(
                                control -> decide(control, planner),
                                () -> defer(location, "it is still being written"));
            } catch (Failure failure) {
                books.error(location, failure);
            }
        });
    }

    private void decide(Entry control, Planner planner) {
        Row row = rowOf(control.location()).orElse(null);
        boolean landed = row != null && row.isLandedAs(control);
        try {
            boolean any = false;
            boolean all = true;
            for (Map.Entry<Location, String> filed :
                    data.below(control.location()).entrySet()) {
                Location source =
                        control.location().parent().child(filed.getKey().name());
                Entry file = run.store().stat(source).orElse(null);
                if (file != null && isLeftOut(file)) {
                    continue;
                }
                if (file != null) {
                    any = true;
                    all &= hasLanded(file, control, landed || filed.getValue().equals(control.version()));
                } else {
                    // What this run has taken away needs no comparing of times, which a share's clock can upset.
                    any |= filed.getValue().equals(control.version()) && wasConsumed(source);
                }
            }
            if (all && (any || landed || wasTakenAway(control))) {
                planner.reconsider(control, true);
            } else {
                defer(control.location(), "it is waiting for its data file to land");
            }
        } catch (Failure mismatch) {
            books.eventually(() -> books.failed(control, row, row == null ? null : row.claim(), mismatch));
        }
    }

    private boolean isLeftOut(Entry file) {
        return rowOf(file.location())
                .filter(row -> row.isAt(file) && row.status() == Row.Status.DROPPED && !Duplicates.isOne(row))
                .isPresent();
    }

    private boolean hasLanded(Entry file, Entry control, boolean checked) {
        Row row = rowOf(file.location()).filter(found -> found.isAt(file)).orElse(null);
        if (row != null && row.status() == Row.Status.FAILED && row.isDueTo(Row.Cause.MISMATCH)) {
            throw Failure.invalid(row.trouble().reason()).tagged(Row.Cause.MISMATCH);
        }
        boolean landed = row != null && (row.status() == Row.Status.LANDED || Duplicates.isOne(row));
        if (landed && !checked) {
            ControlCheck.require(run.task(), file, control);
        }
        return landed;
    }

    private boolean wasConsumed(Location file) {
        return new History(books.ledger().database())
                .last(run.key(), file, History.Kind.CONSUMED)
                .isPresent();
    }

    /** Whether its data landed, and was removed, since the control file arrived. Yesterday's does not count. */
    private boolean wasTakenAway(Entry control) {
        return new History(books.ledger().database())
                .consumedSince(run.key(), names.dataOf(control.location()).path(), control.changed()).stream()
                        .anyMatch(file -> names.pairs(file, control.location()));
    }

    private Optional<Row> rowOf(Location file) {
        return books.ledger().find(run.key(), file);
    }

    private void defer(Location file, String why) {
        books.eventually(() -> books.deferred(file, why));
    }

    @Override
    public void close() {
        controls.close();
        data.close();
    }
}
