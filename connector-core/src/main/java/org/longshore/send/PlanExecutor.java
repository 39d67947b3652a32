package org.longshore.send;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.Row;
import org.longshore.ledger.Rows;
import org.longshore.ledger.SeenRows;
import org.longshore.lua.Pipeline;
import org.longshore.plan.Decision;
import org.longshore.plan.Offer;
import org.longshore.plan.Planner;
import org.longshore.plan.Recheck;
import org.longshore.scan.Bundles;
import org.longshore.scan.Filter;
import org.longshore.scan.Mapping;
import org.longshore.scan.Overlap;
import org.longshore.scan.SourceClock;
import org.longshore.scan.SourceModes;
import org.longshore.send.batch.SenderPool;
import org.longshore.send.departure.CopyRemover;
import org.longshore.send.departure.RenamedFiles;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;
import org.longshore.send.report.RunReporter;
import org.longshore.send.transfer.Transfer;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.task.Document;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Handshake;

/** Gathers what the {@link Planner} must know of each file, and carries out its {@link Decision}. One thread calls it. */
final class PlanExecutor implements RunHooks.Offers, AutoCloseable {
    private static final int REVISITED_AT_ONCE = 100;

    private final Task task;
    private final Planner planner;
    private final Filter filter;
    private final Bundles bundles;
    private final Mapping mapping;
    private final Handshake handshake;
    private final List<String> sourcesAtTarget;
    private final SourceModes modes;
    private final SourceClock clock;
    private final Ledger ledger;
    private final RunReporter reporter;
    private final List<RunHooks> hooks;
    private final SenderPool senders;
    private final Control control;
    private final SeenRows seenRows = new SeenRows();
    private final RenamedFiles renamed;

    /** Files whose rows are still to be read, all in one query. */
    private final List<Entry> found = new ArrayList<>();

    /** Files that changed a moment ago, each with its version. A run waits for them once, all together. */
    private final Backlog unsettled;

    private Instant allSettled = Instant.MIN;

    PlanExecutor(RunServices run, Filter filter, CopyRemover remover, List<RunHooks> hooks, SenderPool senders) {
        this.filter = filter;
        this.hooks = hooks;
        this.senders = senders;
        task = run.task();
        bundles = Bundles.of(task);
        mapping = run.mapping();
        ledger = run.ledger();
        reporter = run.reporter();
        control = run.control();
        handshake = run.target().handshake();
        planner = new Planner(
                run.policy(),
                run.options(),
                mapping.digest(),
                handshake::holds,
                task.source().traits());
        sourcesAtTarget = Overlap.sourcesAtTarget(task, handshake);
        modes = run.features().modes(task);
        clock = new SourceClock(task, run.scratch());
        unsettled = new Backlog(ledger.database());
        renamed = new RenamedFiles(run, filter, remover, hooks, senders, seenRows);
    }

    /** Finds out what has become of the moves that an earlier run left open. */
    void recover() {
        renamed.recover();
    }

    SeenRows seenRows() {
        return seenRows;
    }

    /** Takes a file from the scan. */
    void fileFound(Entry file) {
        control.checkpoint();
        found.add(file);
        if (found.size() == Rows.GLANCED_AT_ONCE) {
            planFound();
        }
    }

    /** Waits for the files that were not settled, and returns once every file of the scan has its outcome. */
    void endScan() {
        planFound();
        senders.flush();
        renamed.scanEnded();
        if (allSettled.isAfter(task.now())) {
            reporter.activity("Waiting for files to settle");
            task.environment().sleep(Duration.between(task.now(), allSettled), control);
            reporter.activity("");
        }
        revisit(unsettled, false);
    }

    /** Call it once the features have found their further files, because only then is it known which names are gone. */
    void landRenamed() {
        renamed.landAll(files -> revisit(files, false));
    }

    @Override
    public void offer(Entry file) {
        planSettled(file, true);
    }

    @Override
    public void offerAll(Backlog files) {
        revisit(files, true);
    }

    @Override
    public void add(Entry member) {
        fileFound(member);
    }

    @Override
    public void keep(Entry member) {
        note(
                member,
                ledger.rows()
                        .glance(task.key(), List.of(member), mapping.digest())
                        .get(0));
    }

    @Override
    public void fail(Entry file, Failure failure) {
        if (failure.tag() == Transfer.Interruption.STILL_BEING_WRITTEN) {
            defer(file.location(), failure.getMessage());
        } else {
            fail(file, ledger.find(file.location()).orElse(null), failure);
        }
    }

    @Override
    public void tell(Consumer<RunHooks> hook) {
        hooks.forEach(hook);
    }

    @Override
    public void drain() {
        planFound();
        senders.drain();
        ledger.flush();
        reporter.flush();
    }

    private void planFound() {
        if (found.isEmpty()) {
            return;
        }
        List<Rows.@Nullable Glance> glances = ledger.rows().glance(task.key(), found, mapping.digest());
        List<Supplier<Entry>> whole = IntStream.range(0, found.size())
                .mapToObj(i -> completeIfNeeded(found.get(i), glances.get(i)))
                .toList();
        for (int i = 0; i < found.size(); i++) {
            control.checkpoint();
            plan(found.get(i), whole.get(i), glances.get(i));
        }
        found.clear();
    }

    /** The scan only skims, which is enough for a file that is passed over. */
    private Supplier<Entry> completeIfNeeded(Entry file, Rows.@Nullable Glance glance) {
        return !file.isFile()
                        || (glance != null && planner.isUnchanged(file, glance) && !bundles.isBundle(file))
                        || filter.excludesFile(file).isPresent()
                ? () -> file
                : task.source().complete(file);
    }

    private void plan(Entry skimmed, Supplier<Entry> whole, Rows.@Nullable Glance glance) {
        reporter.count(Count.SEEN);
        note(skimmed, glance);
        Entry file;
        try {
            file = whole.get();
        } catch (Failure failure) {
            if (failure.fault() == Fault.NOT_FOUND) {
                defer(skimmed.location(), Transfer.VANISHED);
            } else {
                reporter.failed(skimmed.location(), failure);
            }
            return;
        }

        if (isFilteredOut(file) || (!bundles.isMember(file) && isTakenOver(file))) {
            return;
        }
        if (bundles.isBundle(file)) {
            planBundle(file);
        } else if (glance != null && planner.isUnchanged(file, glance)) {
            reporter.count(Count.UNCHANGED);
        } else {
            // A file that takes the place of a bundle may have been given a row since the glance.
            Row row = glance == null && bundles.equals(Bundles.NONE) ? null : currentRowOf(file);
            Decision decision = planner.decide(file, row, isOnOurClock(file), task.now());
            // A member has settled with its bundle.
            if ((decision instanceof Decision.Wait && bundles.isMember(file)) || carryOut(decision, file)) {
                if (renamed.needsWholeScan(file, row)) {
                    unsettled.add(file.location(), file.version());
                } else {
                    runScripts(file, row, false);
                }
            }
        }
    }

    private void note(Entry file, Rows.@Nullable Glance glance) {
        if (glance != null && (planner.policy().mirror() || !glance.gone())) {
            seenRows.add(glance.id());
        }
        if (glance != null && glance.mode() != 0 && file.isFile()) {
            hooks.forEach(hook -> hook.copyFound(file, glance.mode()));
        }
    }

    /** Only a failure counts in a bundle's row. One that has landed whole is still to be unpacked. */
    private void planBundle(Entry bundle) {
        Row failed = ledger.find(bundle.location())
                .filter(row -> row.status() == Row.Status.FAILED)
                .orElse(null);
        Decision decision = planner.decide(bundle, failed, isOnOurClock(bundle), task.now());
        if (!(decision instanceof Decision.StillFailed) && bundles.isListed(bundle)) {
            hooks.forEach(hook -> hook.bundleReady(bundle));
        } else if (carryOut(decision, bundle)) {
            review(bundle);
        }
    }

    /** The features see a bundle under its own reference, because the scripts see only its members. */
    private void review(Entry bundle) {
        Offer offer = new Offer(
                bundle,
                planner.seen(bundle, task.now()),
                ledger.find(bundle.location()).orElse(null),
                new Document(task.reference(bundle.location()), List.of()),
                mapping.digest(),
                bundle.mode(),
                false,
                false,
                false);
        if (passesReview(offer)) {
            hooks.forEach(hook -> hook.bundleReady(bundle));
        }
        hooks.forEach(hook -> hook.finished(List.of(offer)));
    }

    /** Plans those files of a backlog that have stayed as they were, or have settled since, and defers the others. */
    private void revisit(Backlog files, boolean lastTry) {
        Map<Location, String> versions = new LinkedHashMap<>();
        files.drain((location, version) -> {
            versions.put(location, version);
            if (versions.size() == REVISITED_AT_ONCE) {
                revisitTogether(versions, lastTry);
                versions.clear();
            }
        });
        revisitTogether(versions, lastTry);
        drain();
    }

    /** On a server, a look at each file alone would take a round trip. */
    private void revisitTogether(Map<Location, String> versions, boolean lastTry) {
        Map<Location, Entry> present;
        try {
            present = versions.isEmpty() ? Map.of() : task.source().statAll(List.copyOf(versions.keySet()));
        } catch (Failure failure) {
            if (versions.size() == 1) {
                versions.keySet().forEach(location -> reporter.failed(location, failure));
            } else {
                versions.forEach((location, version) -> revisitTogether(Map.of(location, version), lastTry));
            }
            return;
        }
        versions.forEach((location, version) -> {
            Entry file = present.get(location);
            if (file == null || !file.isFile()) {
                defer(location, Transfer.VANISHED);
            } else if (file.version().equals(version) || bundles.isMember(file) || isSettled(file)) {
                planSettled(file, lastTry);
            } else {
                defer(location, Transfer.STILL_BEING_WRITTEN);
            }
        });
    }

    private void planSettled(Entry file, boolean lastTry) {
        control.checkpoint();
        if (isFilteredOut(file)) {
            return;
        }
        if (bundles.isBundle(file)) {
            review(file);
        } else {
            runScripts(file, currentRowOf(file), lastTry);
        }
    }

    private void runScripts(Entry file, @Nullable Row row, boolean lastTry) {
        if (renamed.setsAside(file, row)) {
            return;
        }
        Offer offer;
        try {
            // As in the vendor's connectors, changed content is an ADD. UPDATE means fields alone.
            Document document = mapping.apply(file, Pipeline.Event.ADD).orElse(null);
            offer = document == null ? null : place(file, row, document, lastTry);
            if (document == null) {
                leaveOut(file, row, Row.Cause.OTHER, mapping.droppedBy());
            }
        } catch (Failure failure) {
            fail(file, row, failure);
            return;
        }
        if (offer != null && passesReview(offer)) {
            if (offer.moving()) {
                renamed.move(offer);
            } else {
                senders.add(offer);
            }
        } else if (offer != null) {
            hooks.forEach(hook -> hook.finished(List.of(offer)));
        }
    }

    /** Null if the file need not be sent. */
    private @Nullable Offer place(Entry file, @Nullable Row row, Document document, boolean lastTry) {
        String reference = handshake.resolve(document.reference());
        if (!lastTry && planner.isMisplaced(row, reference)) {
            reporter.count(Count.MISPLACED);
        }
        Decision decision = planner.place(file, row, reference);
        if (!(decision instanceof Decision.Send send)) {
            carryOut(decision, file);
            return null;
        }
        Overlap.requireOutside(sourcesAtTarget, send.reference());
        return new Offer(
                file,
                task.source().hasExactVersion(file) ? Row.Seen.of(file) : planner.seen(file, task.now()),
                row,
                new Document(send.reference(), document.fields()),
                send.mapping(),
                modes.of(file),
                send.forced(),
                lastTry,
                renamed.isMoving());
    }

    /** For the decisions that send nothing. Returns whether the scripts are to be run. */
    private boolean carryOut(Decision decision, Entry file) {
        if (decision instanceof Decision.Unchanged) {
            reporter.count(Count.UNCHANGED);
        } else if (decision instanceof Decision.Remapped remapped) {
            reporter.count(Count.UNCHANGED);
            ledger.later(() -> ledger.refresh(remapped.row(), remapped.row().seen(), remapped.claim()));
        } else if (decision instanceof Decision.StillFailed failed) {
            reporter.stillFailed(failed.row());
        } else if (decision instanceof Decision.Wait wait) {
            unsettled.add(file.location(), file.version());
            allSettled = Collections.max(List.of(allSettled, wait.until()));
        }
        return decision instanceof Decision.RunScripts;
    }

    private boolean passesReview(Offer offer) {
        RunHooks.Review review = RunHooks.Review.SEND;
        try {
            for (int i = 0; i < hooks.size() && review instanceof RunHooks.Review.Send; i++) {
                review = hooks.get(i).review(offer);
            }
        } catch (Failure failure) {
            fail(offer.entry(), offer.before(), failure);
            return false;
        }
        if (review instanceof RunHooks.Review.Defer defer) {
            defer(offer.source(), defer.why());
        } else if (review instanceof RunHooks.Review.LeaveOut out) {
            leaveOut(offer.entry(), offer.before(), out.cause(), out.reason());
        }
        return review instanceof RunHooks.Review.Send;
    }

    private boolean isFilteredOut(Entry file) {
        Optional<String> reason = file.isFile()
                ? filter.excludesFile(file).map(setting -> "the filter " + setting)
                : Optional.of("the rule that only regular files land");
        reason.ifPresent(why -> leaveOut(
                file,
                ledger.find(file.location()).orElse(null),
                file.isFile() ? Row.Cause.FILTER : Row.Cause.OTHER,
                why));
        if (reason.isPresent()) {
            hooks.forEach(hook -> hook.filteredOut(file));
        }
        return reason.isPresent();
    }

    private boolean isTakenOver(Entry file) {
        for (RunHooks hook : hooks) {
            if (hook.takesOver(file)) {
                return true;
            }
        }
        return false;
    }

    private boolean isSettled(Entry file) {
        Instant now = task.now();
        return !planner.settledAt(file, isOnOurClock(file), now).isAfter(now);
    }

    /** With no SettleTime the answer changes nothing, so the clock is not probed. */
    private boolean isOnOurClock(Entry file) {
        return planner.policy().settleTime().isZero() || clock.isOurs(file);
    }

    /** The file's row, after any {@link Recheck} that is due. */
    private @Nullable Row currentRowOf(Entry file) {
        Row row = ledger.find(file.location()).orElse(null);
        if (row == null || planner.isForced() || !Recheck.appliesTo(file, row)) {
            return row;
        }
        Instant beforeReading = task.now();
        Row current =
                Recheck.apply(file, row, !Recheck.needsReading(row) || hasLandedContent(file, row), beforeReading);
        if (Recheck.isNews(row, current)) {
            ledger.later(() -> ledger.refresh(row, current.seen(), row.requireClaim()));
        }
        return current;
    }

    private boolean hasLandedContent(Entry file, Row row) {
        try {
            return task.source().checksum(file).equals(row.requireClaim().landed());
        } catch (Failure reportedWhenItIsSent) {
            return false;
        }
    }

    private void leaveOut(Entry file, @Nullable Row row, Row.Cause cause, String reason) {
        reporter.count(Count.SKIPPED);
        ledger.leaveOut(file, row, cause, reason);
    }

    private void defer(Location file, String why) {
        ledger.deferLater(file, why);
        reporter.deferred(file, why);
    }

    private void fail(Entry file, @Nullable Row row, Failure failure) {
        if (failure.fault() == Fault.NOT_FOUND
                || (failure.fault() == Fault.INVALID && !task.source().isUnchanged(file))) {
            defer(file.location(), "it changed or vanished during the run");
        } else {
            Row.Trouble trouble = planner.policy().backOff(file, row, failure, task.now());
            ledger.later(() -> ledger.fail(file, row, row == null ? null : row.claim(), trouble));
            reporter.failed(file.location(), failure);
        }
    }

    @Override
    public void close() {
        unsettled.close();
        renamed.close();
    }
}
