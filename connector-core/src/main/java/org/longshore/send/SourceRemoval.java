package org.longshore.send;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Facts;
import org.longshore.state.Removals;
import org.longshore.state.Row;

/**
 * DeleteAfterIngest and MoveAfterIngest. A source goes only once the target has it on disk, it is unchanged, and its row
 * says consumed. {@link RemovedSources} sees to it that no later write to it is lost.
 */
final class SourceRemoval implements Flow {
    private static final String KEPT = "it landed, but is kept: ";
    private static final int BATCH = 200;
    private static final Duration BETWEEN_SWEEPS = Duration.ofSeconds(30);

    private final Run run;
    private final Books books;
    private final Removals table;
    private final RemovedSources removed;
    /** Files with several names. Taking one away moves the ctime of all, so that waits until all have landed. */
    private final Backlog linked;

    SourceRemoval(Run run) {
        this.run = run;
        books = run.books();
        table = new Removals(run.database(), run.key());
        removed = new RemovedSources(run);
        linked = new Backlog(run.database());
    }

    /** Also for a task that no longer takes its sources away. A watched task has too many runs to sweep in each. */
    @Override
    public void start() {
        Facts facts = new Facts(run.database());
        String nextSweep = "sweep " + run.key();
        Instant start = Instant.now();
        if (!table.isEmpty()
                && (run.options().only().isEmpty()
                        || facts.get(nextSweep)
                                .map(Instant::parse)
                                .filter(start::isBefore)
                                .isEmpty())) {
            removed.sweep();
            Duration pause = Collections.max(List.of(
                    BETWEEN_SWEEPS, Duration.between(start, Instant.now()).multipliedBy(10)));
            facts.put(nextSweep, Instant.now().plus(pause).toString());
        }
    }

    @Override
    public void committed(List<Parcel> landed) {
        if (!run.consumesSources()) {
            return;
        }
        Map<Location, Integer> sources = new LinkedHashMap<>();
        for (Parcel parcel : landed) {
            int attempts = Row.attemptsAt(parcel.entry(), parcel.offer().before());
            Entry.Inode inode = parcel.entry().inode();
            if (inode != null && inode.links() > 1) {
                linked.add(parcel.entry().location(), Integer.toString(attempts));
            } else {
                sources.put(parcel.entry().location(), attempts);
            }
        }
        remove(sources, false);
    }

    @Override
    public void finish(Planner planner) {
        Map<Location, Integer> batch = new LinkedHashMap<>();
        linked.drain((source, attempts) -> {
            batch.put(source, Integer.valueOf(attempts));
            if (batch.size() == BATCH) {
                remove(batch, true);
                batch.clear();
            }
        });
        remove(batch, true);
        removed.tidy();
    }

    /**
     * A file that has changed keeps its claim, so that the next run may replace what this one landed.
     *
     * @param sources each with how often it has failed before
     */
    private void remove(Map<Location, Integer> sources, boolean areLinked) {
        Map<Row, Removals.Removal> still = new LinkedHashMap<>();
        sources.forEach((source, attempts) -> run.ledger()
                .find(run.key(), source)
                .map(row -> row.with(new Row.Trouble(Row.Cause.OTHER, "", attempts, null)))
                .ifPresent(row -> plan(row, areLinked).ifPresent(removal -> still.put(row, removal))));
        if (still.isEmpty()) {
            return;
        }
        books.transaction(() -> still.forEach((row, removal) -> {
            run.ledger().save(row.with(Row.Status.CONSUMED, null));
            table.add(removal);
        }));
        List<Runnable> outcomes = new ArrayList<>();
        Map<Row, Location> places = new LinkedHashMap<>();
        still.forEach((row, removal) -> take(row, removal, outcomes).ifPresent(place -> places.put(row, place)));
        removed.forgetOpenFiles();
        places.forEach((row, place) -> confirm(row, requireNonNull(still.get(row)), place, outcomes));
        books.transaction(() -> outcomes.forEach(Runnable::run));
    }

    private Optional<Removals.Removal> plan(Row row, boolean isLinked) {
        Row.Claim claim = row.claim();
        try {
            boolean isStill = run.store()
                    .stat(row.source())
                    .map(now -> row.isAt(now) || (isLinked && row.seen().isSameFileAs(now)))
                    .orElse(true);
            if (!isStill || row.status() != Row.Status.LANDED || claim == null) {
                return Optional.empty();
            }
            return Optional.of(new Removals.Removal(
                    RemovedSources.nameFor(row.source()),
                    row.source(),
                    Aftercare.archived(run.task(), row.source()).orElse(null),
                    claim.reference(),
                    claim.mapping(),
                    requireNonNull(claim.landed()),
                    row.seen().modified(),
                    row.seen().inode(),
                    Instant.now()));
        } catch (Failure failure) {
            books.error(row.source(), failure.after(KEPT));
            return Optional.empty();
        }
    }

    /** Returns where the source now is, unless it could not be taken, or someone else has removed it. */
    private Optional<Location> take(Row row, Removals.Removal removal, List<Runnable> outcomes) {
        try {
            if (run.store().stat(row.source()).isPresent()) {
                return Optional.of(removed.take(removal));
            }
            outcomes.add(() -> {
                table.remove(removal);
                consumed(row, removal, "removed by someone else");
            });
        } catch (Failure failure) {
            outcomes.add(() -> {
                // With no answer it may have been renamed all the same, and the next sweep finds out.
                if (failure.fault() != Fault.UNAVAILABLE) {
                    table.remove(removal);
                }
                boolean isTaken = run.ledger().owner(removal.reference()).isPresent();
                books.failed(row.lastSeen(), row, isTaken ? null : row.claim(), failure.after(KEPT));
            });
        }
        return Optional.empty();
    }

    /** What was renamed may not be what we last looked at. */
    private void confirm(Row row, Removals.Removal removal, Location place, List<Runnable> outcomes) {
        try {
            if (!removed.look(removal, place, outcomes::add)) {
                return;
            }
        } catch (Failure failure) {
            books.error(row.source(), failure.after("it has landed and was taken away, but is not yet dealt with: "));
        }
        Location archived = removal.archived();
        outcomes.add(() -> consumed(
                row,
                removal,
                archived == null
                        ? "removed by DeleteAfterIngest"
                        : "moved to " + run.task().reference(archived)));
    }

    private void consumed(Row row, Removals.Removal removal, String how) {
        books.consumed(row.source(), removal.reference(), removal.checksum(), how);
        run.ledger().forget(row);
    }

    @Override
    public void close() {
        linked.close();
    }
}
