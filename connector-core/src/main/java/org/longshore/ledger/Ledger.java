package org.longshore.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;
import org.longshore.state.Database;

/**
 * The only writer of one task's rows. Each method is a named {@link Transition}, a change of a row's claim, or the end
 * of a row, and writes the history that goes with it. A caller groups those that must commit together in a {@link
 * #transaction}.
 */
public final class Ledger {
    private static final int MOST_UNCOMMITTED = 500;

    /** Keeps a feature's own table in step with the rows. It is called in the transaction of the change. */
    public interface Observer {
        default void rowRemoved(String task, Location source) {}

        /** The source has been taken away, and its copy stays at this reference. */
        default void sourceConsumed(String task, Location source, String reference) {}

        /** The target is a new one, which may lack the copies of consumed sources. */
        default void targetReplaced(String task) {}

        /** The target has had later runs than this state knows of. */
        default void outdated(String task) {}

        /** A bundle with this mtime is back at the source, or could not be taken away, after its members were released. */
        default void bundleReturned(String task, Location source, Instant modified) {}

        default void purged(String task) {}

        default void rootMoved(RootMove move) {}
    }

    private final Database database;
    private final String task;
    private final long run;
    private final List<Observer> observers;
    private final Rows rows;
    private final History history;
    private final Landings landings;
    private final Detached detached;
    private final List<Runnable> uncommitted = new ArrayList<>();

    /** While there are no detached copies, each file that lands is spared a statement. */
    private volatile boolean mayHaveDetached;

    /** {@code run} is the number that the history gives to these changes; 0 outside a run. */
    public Ledger(Database database, String task, long run, List<Observer> observers) {
        this.database = database;
        this.task = task;
        this.run = run;
        this.observers = observers;
        rows = new Rows(database);
        history = new History(database);
        landings = new Landings(database, task);
        detached = new Detached(database, task);
        mayHaveDetached = detached.areThereAny();
    }

    public Database database() {
        return database;
    }

    public Rows rows() {
        return rows;
    }

    public Optional<Row> find(Location source) {
        return rows.find(task, source);
    }

    /** The row that has a claim on the reference, if it is of this task. */
    public Optional<Row> findOwner(String reference) {
        return rows.owner(reference).filter(row -> row.task().equals(task));
    }

    public void transaction(Runnable work) {
        database.transaction(work);
    }

    /** Lets a change share a later commit. It is for the scanning thread, and for changes that a crash may lose. */
    public void later(Runnable change) {
        uncommitted.add(change);
        if (uncommitted.size() >= MOST_UNCOMMITTED) {
            flush();
        }
    }

    public void flush() {
        if (!uncommitted.isEmpty()) {
            List<Runnable> changes = List.copyOf(uncommitted);
            uncommitted.clear();
            transaction(() -> changes.forEach(Runnable::run));
        }
    }

    // Transitions.

    /** Commit this before any content of the claim is sent. Returns the row, for {@link #land}. */
    public Row claim(Entry file, @Nullable Row before, Row.@Nullable Claim claim) {
        Row.Trouble attempts = Row.Trouble.NONE.withAttempts(Row.attemptsAt(file, before));
        return save(Transition.CLAIM.apply(rowOf(file, before), claim).with(attempts));
    }

    /**
     * Records a receipt.
     *
     * @param claim confirmed by the receipt
     * @param mode the mode that the file was sent with
     * @param detail what the history says of it
     */
    public void land(Row claimed, Row.Seen seen, Row.Claim claim, int mode, String detail) {
        Checksum checksum = requireNonNull(claim.landed());
        save(Transition.LAND.apply(claimed, claim).with(seen).with(Row.Trouble.NONE));
        landings.landed(claimed.source(), database.now(), claim.reference(), checksum, mode, seen.modified());
        if (mayHaveDetached || claim.mode() == Row.Claim.ANY_MODE) {
            detached.remove(claim.reference());
        }
        addEvent(claimed.source(), History.Kind.LANDED, claim.reference(), checksum, detail);
    }

    public void refresh(Row row, Row.Seen seen, Row.Claim claim) {
        save(Transition.REFRESH.apply(row, claim).with(seen).with(Row.Trouble.NONE));
    }

    public void fail(Entry file, @Nullable Row before, Row.@Nullable Claim claim, Row.Trouble trouble) {
        save(Transition.FAIL.apply(rowOf(file, before), claim).with(trouble));
        addEvent(
                file.location(), History.Kind.FAILED, claim == null ? null : claim.reference(), null, trouble.reason());
    }

    /** A file that has landed before keeps its claim, and its copy stays. It is committed {@link #later}, if it is news. */
    public void leaveOut(Entry file, @Nullable Row before, Row.Cause cause, String reason) {
        boolean sameReason = before != null
                && before.status() == Row.Status.DROPPED
                && before.trouble().reason().equals(reason);
        if (sameReason && requireNonNull(before).isAt(file)) {
            return;
        }
        later(() -> {
            save(Transition.LEAVE_OUT
                    .apply(rowOf(file, before), before == null ? null : before.claim())
                    .with(new Row.Trouble(cause, reason, 0, null)));
            if (!sameReason) {
                addEvent(file.location(), History.Kind.DROPPED, null, null, reason);
            }
        });
    }

    /** A bundle has no copy of its own. Its failures to be taken away go on counting. */
    public void unpacked(Entry bundle, @Nullable Row before, String detail) {
        save(Transition.LEAVE_OUT
                .apply(rowOf(bundle, before), null)
                .with(new Row.Trouble(Row.Cause.UNPACKED, detail, Row.attemptsAt(bundle, before), null)));
        addEvent(bundle.location(), History.Kind.UNPACKED, null, null, detail);
    }

    public void archive(Row row) {
        Row.Claim claim = row.requireClaim();
        // If the file comes back, it counts as landed only if the version that was last seen is the one that landed.
        Row.Seen seen =
                row.status() == Row.Status.LANDED ? row.seen() : row.seen().outdated();
        save(Transition.ARCHIVE.apply(row, claim).with(seen).with(Row.Trouble.NONE));
        addEvent(row.source(), History.Kind.ARCHIVED, claim.reference(), claim.landed(), "it left the source");
    }

    /** The row loses its claim, so that tomorrow's file of this name cannot replace the only copy of today's. */
    public void release(Row row) {
        save(Transition.RELEASE.apply(row, null));
    }

    public void reopen(Row row, Row.Seen seen, Row.@Nullable Claim claim) {
        save(Transition.REOPEN.apply(row, claim).with(seen).with(Row.Trouble.NONE));
    }

    /** Gives a source that has no claim one on content that it is known to have landed, unless that has an owner. */
    public void reclaim(Location source, Row.Seen seen, Row.Claim claim) {
        if (rows.owner(claim.reference()).isEmpty()) {
            reopen(new Row(task, source, Row.Status.PENDING, seen, null, Row.Trouble.NONE), seen, claim);
        }
    }

    // Changes that leave a row in its state.

    /** Records what has become known of the row's copy. */
    public void amend(Row row, Row.Seen seen, Row.Claim claim) {
        save(row.with(row.status(), claim).with(seen));
    }

    /** The copy is about to go, perhaps with no answer coming. If its file then comes back, it must not count as unchanged. */
    public void doubt(Row row) {
        amend(row, row.seen().outdated(), row.requireClaim().doubted());
    }

    /** The target proves to hold content whose receipt never came. Returns the row as it now is. */
    public Row confirm(Row row, Checksum content, int modeAtTarget) {
        Row.Claim claim = row.requireClaim().confirmed(content);
        Row confirmed = row.with(row.status(), claim);
        int mode = claim.mode() & (modeAtTarget | 0600);
        transaction(() -> {
            save(confirmed);
            recover(
                    row.source(),
                    database.now(),
                    claim.reference(),
                    content,
                    mode,
                    row.seen().modified());
        });
        return confirmed;
    }

    /** The source's copy at this reference, and its earlier versions, now have at most this mode. */
    public void narrow(Location source, String reference, int mode) {
        landings.narrow(source, reference, mode, null);
        findOwner(reference)
                .filter(row -> row.source().equals(source))
                .ifPresent(row -> amend(
                        row,
                        row.seen(),
                        row.requireClaim().withMode(row.requireClaim().mode() & mode)));
    }

    /** The same for what had landed there by the time that its file was renamed. */
    public void narrowUntil(Location source, String reference, int mode, Instant until) {
        landings.narrow(source, reference, mode, until);
    }

    /** The rows that were archived since this event forget their inodes, if those still have a landed name. */
    public void unlinkArchivedSince(long event) {
        rows.unlinkArchivedSince(task, event);
    }

    /** Gives the failed files at or below the location a fresh set of attempts. Returns how many there are. */
    public int retry(Location location) {
        return rows.resetAttempts(task, location);
    }

    /** All that is known of the files below one path now counts for those below another. Their copies stay where they are. */
    public void rootMoved(Location from, Location to) {
        RootMove move = new RootMove(database, task, from, to);
        transaction(() -> {
            List.of("file", "landing", "event", "detached", "folder", "outstanding")
                    .forEach(table -> move.rewrite(table, "source"));
            move.rewrite("landing", "renamed_to");
            observers.forEach(observer -> observer.rootMoved(move));
        });
    }

    // The ends of a row.

    public void deleted(Row row) {
        end(row, History.Kind.DELETED, "");
    }

    /** The source has landed under another name, and has no copy under this one any more. */
    public void renamed(Row row, Location to, String newReference) {
        forget(row);
        landings.ended(row.source(), database.now(), to);
        addEvent(row.source(), History.Kind.RENAMED, null, null, "to " + newReference);
    }

    /** An archive's copy has become an earlier version, to make way for a file or folder that has taken its place. */
    public void retired(Row row) {
        end(row, History.Kind.ARCHIVED, "kept as an earlier version, because something else has taken its place");
    }

    /** The source has been taken away. Its copy stays, and belongs to no row. */
    public void consumed(Row row, String reference, Checksum content, String how) {
        observers.forEach(observer -> observer.sourceConsumed(task, row.source(), reference));
        detach(row.source(), reference, content);
        addEvent(row.source(), History.Kind.CONSUMED, reference, content, how);
        forget(row);
    }

    /** The source is gone, and has no claim. */
    public void vanished(Row row) {
        // A consumed row is left by a run that ended between taking the source away and recording that.
        landings.last(row.source(), null)
                .filter(landing -> row.status() == Row.Status.CONSUMED)
                .ifPresentOrElse(
                        landing -> consumed(row, landing.reference(), landing.checksum(), "taken away"),
                        () -> forget(row));
    }

    /** Removes the row, and says nothing of its copy. The row may be of another task. */
    public void forget(Row row) {
        observers.forEach(observer -> observer.rowRemoved(row.task(), row.source()));
        rows.delete(row);
    }

    /** Removes every row of the task. Returns how many there were. */
    public int purge() {
        observers.forEach(observer -> observer.purged(task));
        return rows.deleteAll(task);
    }

    // Copies that belong to no row.

    /** Has verify go on checking a copy that its source has no claim on. */
    public void detach(Location source, String reference, Checksum content) {
        mayHaveDetached = true;
        detached.add(new Detached.Copy(reference, source, content));
    }

    /** Records the receipt of a copy that has no row, under the name that restore is to give it. */
    public void landDetached(Location source, String reference, Checksum content, int mode, Instant modified) {
        landings.landed(source, database.now(), reference, content, mode, modified);
        detach(source, reference, content);
    }

    /** The same for such a copy that has grown. Its landing is brought up to date, so that small steps add no rows. */
    public void growDetached(Location source, String reference, Checksum content, int mode, Instant modified) {
        landings.grown(source, content, mode, modified);
        detach(source, reference, content);
    }

    /** Stops looking for a copy that is lost, and whose source is gone. */
    public void writeOff(@Nullable Row row, Location source, String reference) {
        if (row == null) {
            detached.remove(reference);
        } else {
            forget(row);
        }
        if (landings.last(source, null)
                .filter(last -> last.reference().equals(reference))
                .isPresent()) {
            landings.ended(source, database.now(), null);
        }
    }

    /** Records a landing that the target remembers, unless it is the source's latest already. */
    public void recover(Location source, Instant time, String reference, Checksum content, int mode, Instant modified) {
        if (landings.last(source, null)
                .filter(last ->
                        last.checksum().equals(content) && last.reference().equals(reference))
                .isEmpty()) {
            landings.landed(source, time, reference, content, mode, modified);
        }
    }

    public void bundleReturned(Location source, Instant modified) {
        observers.forEach(observer -> observer.bundleReturned(task, source, modified));
    }

    public void targetReplaced() {
        observers.forEach(observer -> observer.targetReplaced(task));
    }

    public void outdated() {
        observers.forEach(observer -> observer.outdated(task));
    }

    // History alone.

    /** A file that waits for the same reason run after run gets one event. It is committed {@link #later}. */
    public void deferLater(Location source, String why) {
        later(() -> defer(source, why));
    }

    public void defer(Location source, String why) {
        if (history.last(task, source, History.Kind.DEFERRED)
                .filter(last -> last.detail().equals(why))
                .isEmpty()) {
            addEvent(source, History.Kind.DEFERRED, null, null, why);
        }
    }

    public void addEvent(
            Location source,
            History.Kind kind,
            @Nullable String reference,
            @Nullable Checksum checksum,
            String detail) {
        history.add(new History.Event(database.now(), run, task, source, kind, reference, checksum, detail));
    }

    private void end(Row row, History.Kind kind, String detail) {
        forget(row);
        landings.ended(row.source(), database.now(), null);
        addEvent(
                row.source(),
                kind,
                row.requireClaim().reference(),
                row.requireClaim().landed(),
                detail);
    }

    /** The row for this version of the file, still in its earlier state. A file with no row counts as pending. */
    private Row rowOf(Entry file, @Nullable Row before) {
        return Row.of(task, file, before == null ? Row.Status.PENDING : before.status(), null);
    }

    private Row save(Row row) {
        rows.save(row);
        return row;
    }
}
