package org.longshore.send;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.longshore.lua.Pipeline;
import org.longshore.spi.Checksum;
import org.longshore.spi.Document;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.Backlog;
import org.longshore.state.Ledger;
import org.longshore.state.Row;
import org.longshore.wire.Count;

/** Compares each file with its row, and decides whether it is offered to the target, and under which reference. */
final class Planner {
    private static final String BY_FILTER = "the filter ";

    private final Run run;
    private final Filter filter;
    private final Mapping mapping;
    private final Settling settling;
    private final Shipper shipper;
    private final SourceModes modes;
    private final Narrowing narrowing;
    private final Recheck recheck;
    private final boolean mirror;
    private final SeenRows seenRows = new SeenRows();
    private final List<String> sourcesAtTarget;
    private final boolean forced;
    private final List<Entry> found = new ArrayList<>();

    Planner(Run run, Filter filter, Mapping mapping, Settling settling, Shipper shipper, Narrowing narrowing) {
        this.run = run;
        this.filter = filter;
        this.mapping = mapping;
        this.settling = settling;
        this.shipper = shipper;
        this.narrowing = narrowing;
        modes = new SourceModes(run.task());
        recheck = new Recheck(run);
        mirror = run.isMirror();
        sourcesAtTarget = Overlap.sourcesAtTarget(run.task(), run.handshake());
        forced = run.options().forced() || run.consumesSources() || !run.setting(SyncSettings.KEEP_DATASTORE);
    }

    SeenRows seenRows() {
        return seenRows;
    }

    /** Takes a file from the scan. */
    void consider(Entry entry) {
        run.control().checkpoint();
        found.add(entry);
        if (found.size() == Ledger.GLANCED_AT_ONCE) {
            catchUp();
        }
    }

    /** Looks at the files that the scan has found since the last time. */
    void catchUp() {
        Map<Integer, Ledger.Glance> glances = run.ledger().glance(run.key(), found, mapping.digest());
        for (int i = 0; i < found.size(); i++) {
            firstLook(found.get(i), Optional.ofNullable(glances.get(i)));
        }
        found.clear();
    }

    private void firstLook(Entry entry, Optional<Ledger.Glance> glance) {
        run.control().checkpoint();
        run.count(Count.SEEN);
        glance.filter(row -> mirror || !row.gone()).ifPresent(row -> seenRows.add(row.id()));
        glance.filter(row -> row.mode() != 0 && entry.isFile()).ifPresent(row -> compareModes(entry, row.mode()));
        Optional<String> excluded = entry.isFile()
                ? filter.excludesFile(entry).map(setting -> BY_FILTER + setting)
                : Optional.of("the rule that only regular files land");
        if (excluded.isEmpty() && !everyFlow(flow -> flow.sees(entry))) {
            return;
        }
        boolean asLanded = excluded.isEmpty()
                && !forced
                && glance.filter(Ledger.Glance::landedAsItIs).isPresent();
        if (asLanded
                && glance.filter(row -> !row.recheck() && row.inode() == entry.inodeNumber())
                        .isPresent()) {
            run.count(Count.UNCHANGED);
            return;
        }
        Row row = glance.isEmpty() ? null : excluded.isPresent() ? rowOf(entry) : currentRowOf(entry);
        if (excluded.isPresent()) {
            run.books().dropped(entry, row, entry.isFile() ? Row.Cause.FILTER : Row.Cause.OTHER, excluded.get());
        } else if (asLanded && row != null && row.isLandedAs(entry)) {
            run.count(Count.UNCHANGED);
        } else if (row != null && isWaitingToRetry(row, entry)) {
            run.books().stillFailed(row);
        } else if (settling.isSettled(entry)) {
            plan(entry, row, false);
        } else {
            settling.postpone(entry);
        }
    }

    private void compareModes(Entry entry, int copy) {
        try {
            narrowing.compare(entry.location(), copy, modes.of(entry));
        } catch (Failure failure) {
            if (failure.fault() != Fault.NOT_FOUND) {
                run.books().error(entry.location(), failure);
            }
        }
    }

    private boolean everyFlow(Predicate<Flow> agrees) {
        for (Flow flow : run.flows()) {
            if (!agrees.test(flow)) {
                return false;
            }
        }
        return true;
    }

    /** Gives the files of a backlog their last try, and waits for the outcomes. */
    void revisit(Backlog backlog) {
        settling.revisit(backlog, entry -> reconsider(entry, true));
        drain();
    }

    /** Returns once every file so far has its outcome, and the ledger has it. */
    void drain() {
        shipper.drain();
        run.books().flush();
    }

    /** A second look at a settled file. */
    void reconsider(Entry entry, boolean lastTry) {
        run.control().checkpoint();
        Optional<String> excluded = filter.excludesFile(entry);
        if (excluded.isPresent()) {
            run.books().dropped(entry, rowOf(entry), Row.Cause.FILTER, BY_FILTER + excluded.get());
        } else {
            plan(entry, currentRowOf(entry), lastTry);
        }
    }

    private @Nullable Row rowOf(Entry entry) {
        return run.ledger().find(run.key(), entry.location()).orElse(null);
    }

    private @Nullable Row currentRowOf(Entry entry) {
        Row row = rowOf(entry);
        return row == null || forced ? row : recheck.apply(entry, row);
    }

    private boolean isWaitingToRetry(Row row, Entry entry) {
        Instant retryAt = row.trouble().retryAt();
        return row.status() == Row.Status.FAILED
                && row.isAt(entry)
                && !run.options().forced()
                && (retryAt == null || retryAt.isAfter(Instant.now()));
    }

    private void plan(Entry entry, @Nullable Row row, boolean lastTry) {
        Row.Claim claim = row == null ? null : row.claim();
        Offer offer;
        try {
            // As in the vendor's connectors, changed content is an ADD: UPDATE means fields alone.
            Document document = mapping.apply(entry, Pipeline.Event.ADD).orElse(null);
            offer = document == null ? null : offer(entry, row, document, lastTry);
        } catch (Failure failure) {
            failed(entry, row, failure);
            return;
        }
        if (offer == null) {
            run.books().dropped(entry, row, Row.Cause.OTHER, mapping.droppedBy());
        } else if (row != null && claim != null && row.isLandedAs(entry) && !offer.forced()) {
            run.count(Count.UNCHANGED);
            if (!offer.mapping().equals(claim.mapping())) {
                Row remapped = row.with(Row.Status.LANDED, claim.under(offer.mapping()));
                run.books().eventually(() -> run.ledger().save(remapped));
            }
        } else if (isAdmitted(offer)) {
            shipper.ship(offer);
        }
    }

    private boolean isAdmitted(Offer offer) {
        boolean admitted = false;
        try {
            admitted = everyFlow(flow -> flow.admits(offer));
        } catch (Failure failure) {
            failed(offer.entry(), offer.before(), failure);
        }
        if (!admitted) {
            run.flows().forEach(flow -> flow.delivered(List.of(offer)));
        }
        return admitted;
    }

    private void failed(Entry entry, @Nullable Row row, Failure failure) {
        boolean changed = failure.fault() == Fault.NOT_FOUND
                || (failure.fault() == Fault.INVALID && !run.store().isUnchanged(entry));
        run.books().eventually(() -> {
            if (changed) {
                run.books().deferred(entry.location(), "it changed or vanished during the run");
            } else {
                run.books().failed(entry, row, row == null ? null : row.claim(), failure);
            }
        });
    }

    private Offer offer(Entry entry, @Nullable Row row, Document document, boolean lastTry) {
        Row.Claim claim = row == null ? null : row.claim();
        String reference = run.handshake().resolve(document.reference());
        String digest = mapping.digest();
        boolean moves = claim != null && !claim.reference().equals(reference);
        if (moves
                && row != null
                && claim != null
                && !run.options().remap()
                && run.handshake().holds(claim.reference())) {
            boolean edited = !claim.mapping().equals(digest);
            // The same script may send new content to a new reference, such as today's partition. A retry must not.
            // Content that was refused, or held back, has not been at the old reference, so that is no retry.
            Checksum last = claim.landed();
            boolean retry =
                    row.isAt(entry) && (row.status() == Row.Status.LANDED || last == null || !claim.isSettledOn(last));
            if (edited || retry) {
                reference = claim.reference();
                digest = claim.mapping();
            }
            if (edited && !lastTry) {
                run.count(Count.MISPLACED);
            }
        }
        Overlap.requireOutside(sourcesAtTarget, reference);
        int mode = modes.of(entry);
        return new Offer(
                entry,
                Row.Seen.read(entry, Instant.now()),
                row,
                new Document(reference, document.fields()),
                digest,
                mode,
                forced || (moves && run.options().remap()),
                lastTry);
    }
}
