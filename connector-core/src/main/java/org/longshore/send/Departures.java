package org.longshore.send;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Landings;
import org.longshore.state.Row;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;

/** Deals with the files that have left the source: an archive keeps their copies, and a mirror deletes them. */
record Departures(Run run, Survey survey, Filter filter, Mapping mapping) {
    /** The rows that were there before this run are so many, up to that id. */
    void passOn(SeenRows seen, long rows, long lastId, Mounts mounts) {
        try (Backlog gone = new Backlog(run.database())) {
            DeletionGuard guard = new DeletionGuard(run, survey, mounts, lastId);
            if (seen.count() < rows) {
                run.ledger().forEach(run.key(), run.isMirror(), id -> id <= lastId && !seen.contains(id), row -> {
                    run.control().checkpoint();
                    Location root = run.task().namespace().rootOf(row.source()).orElse(null);
                    if (root != null && survey.covered(row.source()) && isToDelete(row, root)) {
                        guard.count(root, row.source());
                        gone.add(row.source(), root.path());
                    }
                });
            }
            Map<Location, String> held = guard.rootsToHold();
            delete(gone, held);
            mounts.accept(held.keySet());
        }
    }

    /** Also records the departures that delete nothing. */
    private boolean isToDelete(Row row, Location root) {
        Books books = run.books();
        Row.Claim claim = row.claim();
        boolean lost = survey.isLost(root);
        if (claim == null || claim.sent().isEmpty()) {
            if (!lost) {
                books.eventually(() -> books.vanished(row));
            }
            return false;
        }
        if ((row.status() == Row.Status.DROPPED && !row.isDueTo(Row.Cause.FILTER))
                || filter.excludes(row.lastSeen()).isPresent()) {
            return false;
        }
        if (lost || !isGone(run, row.source())) {
            return lost && run.isMirror();
        }
        Row.Claim known = resolved(row, claim);
        if (!run.isMirror()) {
            books.eventually(() -> keep(row, known));
        }
        return run.isMirror();
    }

    /** A receipt may have been lost, and the file cannot be sent again to get one. So the target is asked what it has. */
    private Row.Claim resolved(Row row, Row.Claim claim) {
        Checksum landed = claim.landed();
        if ((landed != null && claim.isSettledOn(landed)) || !run.handshake().holds(claim.reference())) {
            return claim;
        }
        Outcome there = run.target()
                .stat(List.of(claim.reference()), row.seen().size(), false)
                .get(0);
        if (there instanceof Outcome.Failed failed && failed.fault() == Fault.UNAVAILABLE) {
            throw failed.failure();
        }
        if (!(there instanceof Outcome.Landed copy)
                || copy.checksum().equals(landed)
                || !claim.sent().contains(copy.checksum())) {
            return claim;
        }
        Row.Claim confirmed = claim.confirmed(copy.checksum());
        run.books().transaction(() -> {
            run.ledger().save(row.with(row.status(), confirmed));
            new Landings(run.database(), run.key())
                    .landed(
                            row.source(),
                            Instant.now(),
                            claim.reference(),
                            copy.checksum(),
                            claim.mode() & (copy.mode() | 0600),
                            row.seen().modified());
        });
        return confirmed;
    }

    private void keep(Row row, Row.Claim claim) {
        if (run.consumesSources() && claim.landed() != null) {
            // Tomorrow's file of this name must not inherit the right to replace the only copy.
            run.books().consumed(row.source(), claim.reference(), claim.landed(), "removed by someone else");
            run.ledger().forget(row);
        } else {
            run.books().archived(row, claim);
        }
    }

    /** True only if it is certain. */
    static boolean isGone(Run run, Location source) {
        try {
            return run.store().stat(source).filter(entry -> !entry.isFolder()).isEmpty();
        } catch (Failure unknown) {
            run.books().deleteFailed(source, unknown);
            return false;
        }
    }

    private void delete(Backlog gone, Map<Location, String> held) {
        Books books = run.books();
        CopyRemoval removal = new CopyRemoval(run, mapping, Origin.Keep.TRASH);
        gone.drain((source, root) -> {
            String why = held.get(new Location(root));
            if (why != null) {
                books.held(source, run.task().reference(new Location(root)) + " " + why);
            } else {
                run.ledger()
                        .find(run.key(), source)
                        .ifPresent(row -> removal.add(row, () -> books.deleted(row, CopyRemoval.claimOf(row))));
            }
        });
        removal.finish();
    }

    /** Where a folder has taken a file's place, or a file a folder's, an archive's old copies become earlier versions. */
    void makeWayFor(Backlog conflicts) {
        if (run.isMirror() || run.ledger().goneCount(run.key()) == 0) {
            return;
        }
        CopyRemoval removal = new CopyRemoval(run, mapping, run.origin().keep());
        Consumer<Row> retire = row -> removal.add(row, () -> run.books().retired(row, CopyRemoval.claimOf(row)));
        conflicts.forEach(file -> {
            run.ledger().forEachGone(run.key(), file, retire);
            for (Location above = file.parent(); !above.equals(Location.TOP); above = above.parent()) {
                run.ledger()
                        .find(run.key(), above)
                        .filter(row -> row.status() == Row.Status.GONE)
                        .ifPresent(retire);
            }
        });
        removal.finish();
    }
}
