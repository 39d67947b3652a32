package org.longshore.feature.modes;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.longshore.ledger.Landings;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.scan.SourceModes;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.report.RunReporter;
import org.longshore.send.transfer.RetryLoop;
import org.longshore.send.transfer.Target;
import org.longshore.send.transfer.Transfer;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Outcome;
import org.longshore.wire.Transport;

/** Tells the target that a source has lost permissions, by a chmod of its own or of a folder above it. */
final class Narrowing implements RunHooks {
    private static final int SMALLEST_BATCH = 1000;

    private final Task task;
    private final SourceModes modes;
    private final Ledger ledger;
    private final RunReporter reporter;
    private final Target target;
    private final RetryLoop retryLoop;

    /** Files whose copies may be too wide, each with its mode. */
    private final Backlog tooWide;

    /** Files and folders, each with the widest mode that anything which has ever landed from there may have. */
    private final Backlog limits;

    private final Backlog failed;

    /** Each claim has the mode that it is to get. */
    private final List<Landings.Place> batch = new ArrayList<>();

    Narrowing(Task task, SourceModes modes, Ledger ledger, RunReporter reporter, Target target, RetryLoop retryLoop) {
        this.task = task;
        this.modes = modes;
        this.ledger = ledger;
        this.reporter = reporter;
        this.target = target;
        this.retryLoop = retryLoop;
        tooWide = new Backlog(ledger.database());
        limits = new Backlog(ledger.database());
        failed = new Backlog(ledger.database());
    }

    /** A folder that shuts others out does so for the files that have left it too. */
    @Override
    public void folderFound(Entry folder) {
        Location location = folder.location();
        boolean isRoot = task.namespace().roots().contains(location);
        if (!isRoot && (folder.mode() & 0011) == 0011) {
            return;
        }
        int widest;
        try {
            widest = modes.widestIn(location);
            if (widest == (isRoot ? 0777 : modes.widestIn(location.parent()))) {
                return;
            }
        } catch (Failure reportedByTheScan) {
            return;
        }
        limits.add(location, Integer.toString(widest));
    }

    @Override
    public void copyFound(Entry file, int copyMode) {
        try {
            compare(file.location(), copyMode, modes.of(file));
        } catch (Failure failure) {
            if (failure.fault() != Fault.NOT_FOUND) {
                reporter.failed(file.location(), failure);
            }
        }
    }

    /** A copy that was there already may have any mode. */
    @Override
    public void landed(Transfer transfer, Outcome.Landed receipt) {
        if (receipt.adopted()) {
            compare(
                    transfer.offer().source(),
                    Row.Claim.ANY_MODE,
                    transfer.offer().mode());
        }
    }

    private void compare(Location source, int copyMode, int allowed) {
        if (Attributes.isWider(copyMode, allowed)) {
            tooWide.add(source, Integer.toString(allowed));
        }
    }

    @Override
    public void afterScan(Offers offers) {
        tooWide.drain((source, mode) -> {
            ledger.find(source)
                    .map(Row::claim)
                    .ifPresent(claim -> addWithEarlierContent(source, claim, Integer.parseInt(mode)));
            // A script may have sent its earlier content to other references.
            ledger.later(() -> limits.add(source, mode));
        });
        send();
        ledger.flush();
        Landings landings = new Landings(ledger.database(), task.key());
        limits.drain((location, note) -> {
            int mode = Integer.parseInt(note);
            landings.forEachWider(
                    location,
                    mode,
                    place -> add(place.source(), place.claim(), place.claim().mode() & mode));
            // A copy that was adopted may be wider than its landing says, and its file may have left since.
            ledger.rows().forEachGone(task.key(), location, row -> {
                if (Attributes.isWider(row.requireClaim().mode(), mode)) {
                    add(row.source(), row.requireClaim(), row.requireClaim().mode() & mode);
                }
            });
        });
        send();
    }

    /** The copy may be that of an earlier file of this name, which was taken away and is not in the claim. */
    private void addWithEarlierContent(Location source, Row.Claim claim, int mode) {
        Set<Checksum> ours = new HashSet<>(claim.sent());
        new Landings(ledger.database(), task.key()).forEachWider(source, mode, place -> {
            if (place.claim().reference().equals(claim.reference())) {
                ours.addAll(place.claim().sent());
            }
        });
        add(source, new Row.Claim(claim.reference(), claim.mapping(), claim.landed(), ours, claim.mode()), mode);
    }

    private void add(Location source, Row.Claim claim, int mode) {
        if (target.handshake().holds(claim.reference())) {
            batch.add(new Landings.Place(source, claim.withMode(mode)));
        }
        if (batch.size() >= Math.max(SMALLEST_BATCH, target.handshake().batchSize())) {
            send();
        }
    }

    private void send() {
        if (!batch.isEmpty()) {
            retryLoop.runEach(List.copyOf(batch), this::request, ledger, this::record);
            batch.clear();
        }
    }

    private List<Optional<Failure>> request(List<Landings.Place> places) {
        Transport.Narrowed answer =
                target.narrow(places.stream().map(Landings.Place::claim).toList());
        reporter.count(Count.NARROWED, answer.changed());
        return answer.failures();
    }

    private void record(Landings.Place place, Optional<Failure> failure) {
        if (failure.isEmpty()) {
            ledger.narrow(
                    place.source(), place.claim().reference(), place.claim().mode());
        } else if (!failed.contains(place.source())) {
            failed.add(place.source(), "");
            reporter.failed(place.source(), failure.get().after("its copy is still wider than its source: "));
        }
    }

    @Override
    public void close() {
        tooWide.close();
        limits.close();
        failed.close();
    }
}
