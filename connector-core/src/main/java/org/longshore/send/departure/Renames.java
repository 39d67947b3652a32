package org.longshore.send.departure;

import java.util.Optional;
import org.longshore.ledger.History;
import org.longshore.ledger.Landings;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.plan.Policy;
import org.longshore.scan.Filter;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Facts;
import org.longshore.task.Task;
import org.longshore.wire.Origin;

/**
 * Takes away the old copy of a file that has been sent under a new name, where {@link RenamedFiles} could not move it.
 * It is the same file only if its inode, mtime and content all are, and its old name is gone. So a second hard link, or
 * a file with equal content, is no rename.
 *
 * <p>The files to look at are those that have landed since a mark in the history. The mark outlasts a crash.
 */
public record Renames(Task task, Policy policy, Filter filter, CopyRemover remover, Control control) {
    /** Call it before the run lands anything. */
    public void setMark() {
        long last = lastEvent();
        // The ids of events start again when all of them have expired.
        if (mark().filter(mark -> mark <= last).isEmpty()) {
            facts().put(fact(), Long.toString(last));
        }
    }

    /** Returns whether no rename is left to try again. */
    public boolean passOn() {
        long last = lastEvent();
        CopyRemover.Removal removal = remover.start(Origin.Keep.TRASH);
        ledger().rows().forEachTwin(task.key(), mark().orElse(last), twins -> {
            control.checkpoint();
            ledger().find(twins.earlier())
                    .filter(row -> task.namespace().rootOf(row.source()).isPresent()
                            && filter.excludes(row.lastSeen()).isEmpty())
                    .filter(row -> !hadLandedBefore(twins.later(), row))
                    // If both names are gone, each would pass for the other's old name, and no copy would be left.
                    .filter(row -> remover.isGone(task.source(), row.source()) && isThere(twins.later(), row))
                    .ifPresent(row -> removal.add(row, () -> remover.sentAgain(task, policy, row, twins.later())));
        });
        boolean isDone = removal.finish();
        if (isDone) {
            moveMark(last);
        }
        return isDone;
    }

    /** A name that lands once more, as in a repair, is not new. So the other was a hard link, and not its old name. */
    private boolean hadLandedBefore(Location source, Row other) {
        return other.requireClaim().sent().stream()
                .anyMatch(content -> new Landings(ledger().database(), task.key())
                                .timesLanded(source, content, other.seen().modified())
                        > 1);
    }

    /**
     * A name that has left an archive while another name of its file stays was a hard link. It must not pass for an old
     * name when that file gets a new one. Call it after the departures, if {@link #passOn} has left nothing.
     */
    public void ruleOutDepartedLinks() {
        mark().ifPresent(mark -> ledger().later(() -> ledger().unlinkArchivedSince(mark)));
    }

    /** For a run in which nothing can be a rename. */
    public void skip() {
        moveMark(lastEvent());
    }

    /** Whether the old row's file is at this name. */
    private boolean isThere(Location source, Row old) {
        try {
            return task.source()
                    .stat(source)
                    .filter(file -> file.isFile() && !new ReusedInodes(task, ledger()).isReusedBy(file, old))
                    .isPresent();
        } catch (Failure reportedByTheScan) {
            return false;
        }
    }

    private Optional<Long> mark() {
        return facts().get(fact()).map(Long::valueOf);
    }

    private void moveMark(long event) {
        ledger().later(() -> facts().change(fact(), Long.toString(event)));
    }

    private long lastEvent() {
        return new History(ledger().database()).lastId();
    }

    private Ledger ledger() {
        return remover.ledger();
    }

    private Facts facts() {
        return new Facts(ledger().database());
    }

    private String fact() {
        return "renames " + task.key();
    }
}
