package org.longshore.send.departure;

import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Words;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Outstanding;
import org.longshore.plan.DeletionGuard;
import org.longshore.plan.Policy;
import org.longshore.plan.SyncOptions;
import org.longshore.scan.Coverage;
import org.longshore.send.report.RunReporter;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Facts;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Origin;

/** Collects a mirror's deletes, asks the {@link DeletionGuard} about each root, and passes on those that it lets through. */
public final class PendingDeletes implements AutoCloseable {
    private final Task task;
    private final Policy policy;
    private final Coverage coverage;
    private final Mounts mounts;
    private final Ledger ledger;
    private final @Nullable Instant allowedIfHeldAt;
    private final long lastId;
    private final Instant started;

    /** Each source, with its root as the note. */
    private final Backlog sources;

    private final Map<Location, Long> countByRoot = new TreeMap<>(Comparator.comparing(Location::path));
    /** The roots with a delete that the caller has not allowed, and those with one that it has. */
    private final Set<Location> guarded = new HashSet<>();

    private final Set<Location> allowed = new HashSet<>();

    /** {@code lastId} is the last row that was there when this run {@code started}. */
    public PendingDeletes(
            Task task,
            Policy policy,
            SyncOptions options,
            Coverage coverage,
            Mounts mounts,
            Ledger ledger,
            long lastId,
            Instant started) {
        this.task = task;
        this.policy = policy;
        this.coverage = coverage;
        this.mounts = mounts;
        this.ledger = ledger;
        this.lastId = lastId;
        this.started = started;
        allowedIfHeldAt = options.allowed();
        sources = new Backlog(ledger.database());
    }

    void add(Location root, Location source) {
        sources.add(source, root.path());
        countByRoot.merge(root, 1L, Long::sum);
        if (!coverage.isLost(root)) {
            mounts.missing(root, source, coverage);
        }
        (isAllowed(source) ? allowed : guarded).add(root);
    }

    /** For a file that the scan has missed, and that is not deleted. It may still show that a share has gone. */
    void addUncertain(Location root, Location source) {
        mounts.mayBeMissing(root, source, coverage);
    }

    private boolean isAllowed(Location source) {
        return allowedIfHeldAt != null
                && (allowedIfHeldAt.equals(Instant.MAX)
                        || new Outstanding(ledger.database(), task.key()).wasHeldBy(source, allowedIfHeldAt));
    }

    public void passOn(CopyRemover remover) {
        RunReporter reporter = remover.reporter();
        Map<Location, String> held = new LinkedHashMap<>();
        countByRoot.forEach((root, count) -> reasonToHold(root, count).ifPresent(why -> held.put(root, why)));
        remember(held.keySet());
        held.forEach((root, why) -> announce(root, why, reporter));
        CopyRemover.Removal removal = remover.start(Origin.Keep.TRASH);
        sources.drain((source, note) -> {
            Location root = new Location(note);
            if (held.containsKey(root)) {
                reporter.held(source, task.reference(root) + " " + held.get(root));
            } else if (!isLeftForLater(root) && remover.isGone(task.source(), source)) {
                // That was asked once more, because a share that was away for a moment leaves no other sign.
                ledger.find(source).ifPresent(removal::addDeleted);
            }
        });
        removal.finish();
        mounts.accept(
                Sets.union(held.keySet(), Sets.filter(guarded, this::isLeftForLater)),
                coverage,
                reporter.countOf(Count.DELETED) > 0);
    }

    /** A run that allows reviewed deletes makes no others, even if the guard would let them pass. */
    private boolean isLeftForLater(Location root) {
        return allowedIfHeldAt != null && guarded.contains(root);
    }

    private Optional<String> reasonToHold(Location root, long missing) {
        if (guarded.contains(root) && !allowed.contains(root) && !coverage.isLost(root)) {
            coverage.lookAgain(root);
        }
        // The guard is not asked then. It remembers what it has held, and an outage says nothing about the files.
        if (coverage.isLost(root)) {
            return Optional.of("cannot be read");
        }
        if (!guarded.contains(root)) {
            return Optional.empty();
        }
        if (allowed.contains(root)) {
            return Optional.of("has lost further files since its deletes were reviewed");
        }
        Optional<Long> heldBefore =
                new Facts(ledger.database()).get(heldFact(root)).map(count -> Long.valueOf("0" + count));
        return DeletionGuard.reasonToHold(
                new DeletionGuard.Root(
                        root,
                        coverage.isEmpty(root),
                        mounts.swappedIn(root, this::landedBelow, heldBefore.isPresent())
                                .orElse(null),
                        missing,
                        landedIn(root),
                        heldBefore.orElse(null)),
                task.namespace(),
                policy);
    }

    private void remember(Set<Location> held) {
        Facts facts = new Facts(ledger.database());
        for (Location root : task.namespace().roots()) {
            if (!held.contains(root)) {
                facts.remove(heldFact(root));
            } else if (!coverage.isLost(root)) {
                facts.put(heldFact(root), Long.toString(countByRoot.getOrDefault(root, 0L)));
            }
        }
    }

    private void announce(Location root, String why, RunReporter reporter) {
        long count = countByRoot.getOrDefault(root, 0L);
        reporter.count(Count.HELD, count);
        reporter.warn(Words.count(count, "delete is", "deletes are") + " held, because " + task.reference(root)
                + " " + why
                + (coverage.isLost(root)
                        ? ""
                        : ". If the files are meant to be gone, run sync or copy with --allow-deletes"));
    }

    private String heldFact(Location root) {
        return "held " + task.key() + " " + root.path();
    }

    /** How many files had landed from the folder before this run. Those that it has renamed have new rows. */
    private long landedBelow(Location folder) {
        return ledger.rows().claimsBelow(task.key(), folder, lastId)
                + ledger.rows().renamedBelow(task.key(), folder, lastId, started);
    }

    /** Leaves out the files of roots inside this one. */
    private long landedIn(Location root) {
        return landedBelow(root)
                - task.namespace().roots().stream()
                        .filter(inner -> !inner.equals(root) && root.holds(inner))
                        .mapToLong(this::landedIn)
                        .sum();
    }

    @Override
    public void close() {
        sources.close();
    }
}
