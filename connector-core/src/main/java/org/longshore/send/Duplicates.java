package org.longshore.send;

import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.Digests;
import org.longshore.state.Row;
import org.longshore.wire.Outcome;

/**
 * Leaves out content that the task has already landed. Each run decides anew, after its deletes, so a duplicate lands
 * as soon as its original has changed or gone.
 */
final class Duplicates implements Flow {
    private static final String REASON = "SkipDuplicates: it is a duplicate of ";

    private static final int MOST_ROUNDS = 10;

    private final Run run;
    private final String task;
    private final Digests digests;
    private final Map<Location, Digests.Digest> inFlight = new ConcurrentHashMap<>();
    private final Set<String> contentInFlight = ConcurrentHashMap.newKeySet();
    private Backlog undecided;
    private boolean anyUndecided;
    private boolean deciding;

    Duplicates(Run run) {
        this.run = run;
        task = run.key();
        digests = new Digests(run.database());
        undecided = new Backlog(digests.database());
    }

    static boolean isOne(Row row) {
        return row.status() == Row.Status.DROPPED && row.isDueTo(Row.Cause.DUPLICATE);
    }

    @Override
    public void start() {
        if (run.options().only().isEmpty()) {
            digests.forEachLacking(
                    task, source -> run.task().namespace().rootOf(source).ifPresent(root -> learn(source)));
        }
        run.books().flush();
    }

    private void learn(Location source) {
        run.control().checkpoint();
        try {
            run.store()
                    .stat(source)
                    .filter(Entry::isFile)
                    .map(this::digestOf)
                    .ifPresent(digest -> run.books().eventually(() -> digests.save(task, source, digest)));
        } catch (Failure reportedByTheScan) {
            // It is then no original, which at worst lands a duplicate.
        }
    }

    @Override
    public boolean admits(Offer offer) {
        Entry file = offer.entry();
        // A file that waits for its control file is not hashed at every run, and takes no one's place.
        // A duplicate waits for none: its control file may have landed and been taken away.
        boolean wasOne = offer.before() != null
                && isOne(offer.before())
                && offer.before().isAt(file);
        if (file.size() == 0
                || (!wasOne
                        && ControlFiles.awaited(run.task(), run.database(), file)
                                .isPresent())) {
            return true;
        }
        // A file that has just changed may change again with the same version, so its digest is not kept yet.
        boolean isRecent = offer.seen().recheck() != null;
        Optional<Digests.Digest> kept = digests.of(task, file.location())
                .filter(known -> known.version().equals(file.version())
                        && (offer.before() == null || offer.before().isAt(file)));
        Digests.Digest digest = kept.orElseGet(() -> digestOf(file));
        Row.Claim claim = offer.oldClaim();
        // A file that has a copy is kept up to date, whatever else it now equals.
        if (claim == null || claim.sent().isEmpty()) {
            boolean mayBecomeOne = contentInFlight.contains(digest.sha256());
            Optional<Digests.Original> original = digests.original(task, digest.sha256());
            if (mayBecomeOne || original.isPresent()) {
                if (kept.isEmpty() && !isRecent && run.store().isUnchanged(file)) {
                    run.books().eventually(() -> digests.save(task, file.location(), digest));
                }
                leaveOut(offer, original.filter(found -> deciding));
                return false;
            }
        }
        inFlight.put(file.location(), digest);
        contentInFlight.add(digest.sha256());
        return true;
    }

    private void leaveOut(Offer offer, Optional<Digests.Original> original) {
        if (original.isPresent()) {
            run.books()
                    .dropped(
                            offer.entry(),
                            offer.before(),
                            Row.Cause.DUPLICATE,
                            REASON + run.task().reference(original.get().source()) + ", which landed at "
                                    + original.get().reference());
        } else {
            undecided.add(offer.entry().location(), offer.entry().version());
            anyUndecided = true;
        }
    }

    private Digests.Digest digestOf(Entry file) {
        if (run.task()
                .settings()
                .find(FlowSettings.CONTROL_FILE)
                .filter(names -> names.isControl(file.location()))
                .isPresent()) {
            return new Digests.Digest(file.version(), "", run.store().readBack(file.location()));
        }
        MessageDigest sha256 = FlowSettings.Algorithm.SHA256.start();
        Checksum checksum = ControlCheck.hash(run.task(), file, sha256);
        return new Digests.Digest(file.version(), HexFormat.of().formatHex(sha256.digest()), checksum);
    }

    @Override
    public void landed(Parcel parcel, Outcome.Landed receipt) {
        Digests.Digest digest = inFlight.get(parcel.entry().location());
        if (digest != null) {
            // A dry run does not read a large file again, so its receipt has a stand-in for the checksum.
            Checksum checksum = run.options().dryRun() ? receipt.checksum() : digest.checksum();
            digests.save(
                    task, parcel.entry().location(), new Digests.Digest(digest.version(), digest.sha256(), checksum));
        }
    }

    @Override
    public void delivered(List<Offer> offers) {
        offers.stream()
                .map(offer -> inFlight.remove(offer.entry().location()))
                .filter(Objects::nonNull)
                .forEach(digest -> contentInFlight.remove(digest.sha256()));
    }

    /** In each round, one file of each content that has no original tries to become it. */
    @Override
    public void finish(Planner planner) {
        deciding = true;
        for (int rounds = 0; anyUndecided && rounds < MOST_ROUNDS; rounds++) {
            anyUndecided = false;
            try (Backlog round = undecided) {
                undecided = new Backlog(digests.database());
                planner.revisit(round);
            }
        }
        undecided.drain((file, version) -> run.books()
                .eventually(() -> run.books().deferred(file, "files with the same content have failed to land")));
    }

    @Override
    public void close() {
        undecided.close();
    }
}
