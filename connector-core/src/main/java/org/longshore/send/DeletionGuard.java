package org.longshore.send;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.longshore.spi.Location;
import org.longshore.state.Facts;
import org.longshore.state.Outstanding;
import org.longshore.wire.Count;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides for each root whether its missing files look like deletes, or like an accident. */
final class DeletionGuard {
    private static final Logger LOG = LoggerFactory.getLogger(DeletionGuard.class);
    private static final int ALWAYS_ALLOWED = 10;

    /** From this many, losing every file at once is unlike a daily export that takes the last one's place. */
    private static final int TOO_MANY_TO_LOSE_ALL = 5;

    private final Run run;
    private final Mounts mounts;
    private final Survey survey;
    private final long lastId;
    private final Map<Location, Long> gone = new TreeMap<>(Comparator.comparing(Location::path));
    private final Set<Location> notAllowed = new HashSet<>();

    /** @param lastId the last ledger row that was there before this run */
    DeletionGuard(Run run, Survey survey, Mounts mounts, long lastId) {
        this.mounts = mounts;
        this.run = run;
        this.survey = survey;
        this.lastId = lastId;
    }

    void count(Location root, Location missing) {
        gone.merge(root, 1L, Long::sum);
        if (!survey.isLost(root)) {
            mounts.missing(root, missing);
        }
        if (!notAllowed.contains(root) && !isAllowed(missing)) {
            notAllowed.add(root);
        }
    }

    private boolean isAllowed(Location missing) {
        Instant allowed = run.options().allowed();
        return allowed != null
                && (allowed.equals(Instant.MAX)
                        || new Outstanding(run.database(), run.key()).wasHeldBy(missing, allowed));
    }

    /** The roots whose deletes are held, each with the reason. */
    Map<Location, String> rootsToHold() {
        Map<Location, String> held = new LinkedHashMap<>();
        gone.forEach((root, count) -> reasonToHold(root, count).ifPresent(reason -> held.put(root, reason)));
        for (Location root : run.task().namespace().roots()) {
            if (!held.containsKey(root)) {
                facts().remove(heldFact(root));
            } else if (!survey.isLost(root)) {
                facts().put(heldFact(root), Long.toString(gone.getOrDefault(root, 0L)));
            }
        }
        held.forEach((root, reason) -> announce(root, gone.getOrDefault(root, 0L), reason));
        return held;
    }

    private void announce(Location root, long count, String reason) {
        String message = count + (count == 1 ? " delete is" : " deletes are") + " held, because "
                + run.task().reference(root) + " " + reason
                + (survey.isLost(root) ? "" : ". If the files are meant to be gone, run sync --allow-deletes");
        run.report().add(run.key(), Count.HELD, count);
        run.note(message);
        LOG.warn("{}: {}", run.key(), message);
    }

    private Optional<String> reasonToHold(Location root, long missing) {
        if (survey.isLost(root)) {
            return Optional.of("cannot be read");
        }
        if (!notAllowed.contains(root)) {
            return Optional.empty();
        }
        if (survey.isEmpty(root)) {
            return Optional.of("is empty, as an unmounted share would be");
        }
        Optional<Location> swapped = mounts.lostIn(root, lastId);
        if (swapped.isPresent()) {
            return Optional.of(
                    (swapped.get().equals(root) ? "is" : "has " + run.task().reference(swapped.get()) + ", which is")
                            + " no longer the folder that held the files, as when a share is unmounted");
        }
        long landed = landedIn(root);
        int percentage = run.setting(SyncSettings.MAX_DELETION);
        boolean many = missing > ALWAYS_ALLOWED || (missing == landed && missing >= TOO_MANY_TO_LOSE_ALL);
        if (many && missing * 100 > landed * percentage) {
            return Optional.of(
                    "has lost more than " + percentage + "% of its " + landed + " files (MaxDeletionPercentage)");
        }
        // Otherwise a producer that writes into an empty mount point would in time outweigh the files that are missing.
        return facts().get(heldFact(root))
                .filter(earlier -> missing > ALWAYS_ALLOWED || missing >= Long.parseLong("0" + earlier))
                .map(earlier -> "still lacks the files that an earlier run missed");
    }

    private Facts facts() {
        return new Facts(run.database());
    }

    private String heldFact(Location root) {
        return "held " + run.key() + " " + root.path();
    }

    /** Leaves out the files of roots inside this one. */
    private long landedIn(Location root) {
        return run.ledger().claimsBelow(run.key(), root, lastId)
                - run.task().namespace().roots().stream()
                        .filter(inner -> !inner.equals(root) && root.holds(inner))
                        .mapToLong(this::landedIn)
                        .sum();
    }
}
