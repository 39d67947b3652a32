package org.longshore.audit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Times;
import org.longshore.ledger.History;
import org.longshore.ledger.Landings;
import org.longshore.ledger.Losses;
import org.longshore.ledger.Outstanding;
import org.longshore.ledger.Row;
import org.longshore.ledger.Rows;
import org.longshore.ledger.Runs;
import org.longshore.lua.Pipeline;
import org.longshore.plan.SyncSettings;
import org.longshore.scan.Filter;
import org.longshore.scan.Mapping;
import org.longshore.scan.Scanner;
import org.longshore.scan.SourceModes;
import org.longshore.send.hook.Auditor;
import org.longshore.send.hook.FeatureSet;
import org.longshore.send.transfer.TargetStamp;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.task.Document;
import org.longshore.task.Task;
import org.longshore.wire.Handshake;
import org.longshore.wire.Outcome;
import org.longshore.wire.Transport;

/** Says, in a few plain lines, where a source file is or why it is not there. It asks the target only for what the ledger cannot know. */
public final class Explainer {
    private static final int EVENTS = 6;
    private static final String LANDED_AT = "landed at ";

    private final Task task;
    private final FeatureSet features;
    private final Transport.Factory transports;
    private final Rows ledger;
    private final History history;
    private final Landings landings;
    private final Optional<Handshake> target;
    private final Auditor auditor;

    public Explainer(Task configured, Database database, FeatureSet features, Transport.Factory transports) {
        task = features.view(configured, database, new Control());
        this.features = features;
        this.transports = transports;
        ledger = new Rows(database);
        history = new History(database);
        landings = new Landings(database, task.key());
        target = TargetStamp.lastHandshake(task, database);
        auditor = features.auditor(task, database);
    }

    /** The source that the text names: by its own reference, or by the one it landed at. */
    public Optional<Location> sourceOf(String text) {
        if (task.namespace().holds(text)) {
            Location source = task.namespace().locate(text);
            return ledger.find(task.key(), source).isPresent()
                    ? Optional.of(source)
                    : landedAt(text).or(() -> Optional.of(source));
        }
        return landedAt(text);
    }

    private Optional<Location> landedAt(String text) {
        String reference = target.filter(known -> known.holds(text))
                .map(known -> known.resolve(text))
                .orElse(text);
        return ledger.owner(reference)
                .filter(row -> row.task().equals(task.key()))
                .map(Row::source)
                .or(() -> history.lastSourceOf(task.key(), reference));
    }

    /** Whether there is a file at the location, or a record of one. A folder is neither. */
    public boolean knows(Location source) {
        try {
            return ledger.find(task.key(), source).isPresent()
                    || landings.last(source, null).isPresent()
                    || !history.of(task.key(), source, 1).isEmpty()
                    || task.source()
                            .stat(source)
                            .filter(entry -> !entry.isFolder())
                            .isPresent();
        } catch (Failure explainedLater) {
            return true;
        }
    }

    /** {@code running} says whether a run of the task is under way. */
    public Explanation explain(Location source, boolean running) {
        Explanation brief = explainBriefly(source, running);
        return new Explanation(
                brief.task(),
                brief.source(),
                brief.reference(),
                brief.status(),
                Stream.concat(brief.lines().stream(), whatWasMadeOf(source).stream())
                        .toList(),
                landings.last(source, null).map(this::earlier).orElse(Explanation.Earlier.NONE),
                history.of(task.key(), source, EVENTS));
    }

    /** The same with no versions and no events, for one of many matches. */
    public Explanation explainBriefly(Location source, boolean running) {
        List<History.Event> events = history.of(task.key(), source, EVENTS);
        Row row = ledger.find(task.key(), source).orElse(null);
        Row.Claim claim = row == null ? null : row.claim();
        Answer answer = answer(source, row, events, running);
        List<String> lines = new ArrayList<>(List.of(task.reference(source) + " " + answer.sentence()));
        if (claim != null
                && claim.landed() != null
                && !answer.status().equals("landed")
                && !answer.sentence().contains(LANDED_AT + claim.reference())) {
            lines.add("What landed earlier is at " + claim.reference() + ".");
        }
        Optional<Losses.Loss> loss = landings.last(source, null)
                .flatMap(last -> new Losses(ledger.database(), task.key()).find(last.reference()));
        loss.ifPresent(found -> lines.add(
                "But a check on " + Times.FOR_PEOPLE.format(found.since()) + " found that " + found.reason() + "."));
        return new Explanation(
                task.name(),
                task.reference(source),
                claim == null ? answer.reference() : claim.reference(),
                loss.isPresent() ? "lost" : answer.status(),
                lines,
                Explanation.Earlier.NONE,
                List.of());
    }

    /** Such a target is asked for each explanation, and cannot give an earlier version back. */
    public boolean targetConverts() {
        return target.filter(Handshake::converts).isPresent();
    }

    /** A target that converts its files answers from its records, so it is cheap to ask. */
    private Optional<String> whatWasMadeOf(Location source) {
        Row.Claim claim = ledger.find(task.key(), source).map(Row::claim).orElse(null);
        if (claim == null || claim.landed() == null || !targetConverts()) {
            return Optional.empty();
        }
        try (Transport transport = transports.open(task)) {
            Outcome outcome = transport
                    .stat(List.of(claim.reference()), claim.landed().length(), false)
                    .get(0);
            if (outcome instanceof Outcome.Failed failed) {
                throw failed.failure();
            }
            return Optional.of("At present, " + ((Outcome.Landed) outcome).remark() + ".");
        } catch (Failure failure) {
            return Optional.of("The target cannot say what it has made of the file: " + failure.getMessage());
        }
    }

    private Explanation.Earlier earlier(Landings.Landing landing) {
        try (Transport transport = transports.open(task)) {
            return Explanation.Earlier.of(transport.holdings(), landing.reference());
        }
    }

    /** {@code reference} is for a file that has no row to give one. */
    private record Answer(
            String status, String sentence, @Nullable String reference) {
        Answer(String status, String sentence) {
            this(status, sentence, null);
        }
    }

    private Answer answer(Location source, @Nullable Row row, List<History.Event> events, boolean running) {
        if (task.namespace().rootOf(source).isEmpty()) {
            return new Answer(
                    "outside",
                    "is no longer in a root of task " + task.name() + ", so it is neither sent nor deleted.");
        }
        try {
            Filter filter = new Filter(task);
            if (new Scanner(task, filter).hides(source)) {
                return new Answer("skipped", "is one of Longshore's own files, which never land.");
            }
            Optional<Location> link = linkAbove(source);
            if (link.isPresent()) {
                return new Answer(
                        "skipped",
                        "is behind the link " + task.reference(link.get()) + ", and links are not followed.");
            }
            Auditor.Standing standing = auditor.standingOf(source).orElse(null);
            if (standing != null) {
                return new Answer(standing.status(), standing.sentence(), standing.reference());
            }
            Entry entry = task.source().stat(source).orElse(null);
            if (entry == null) {
                return gone(source, row, events);
            }
            Optional<String> excluded = filter.excludes(entry);
            if (excluded.isPresent()) {
                return new Answer("filtered", "is left out by the filter " + filter.withValue(excluded.get()) + ".");
            }
            if (!entry.isFile()) {
                return new Answer(
                        "skipped",
                        entry.isFolder()
                                ? "is a folder, and no file was found in it."
                                : "is skipped: it is a link, pipe or device, and only regular files land.");
            }
            if (running
                    && row != null
                    && row.status() == Row.Status.PENDING
                    && row.isAt(entry)
                    && row.claim() != null
                    && isInTheLatestRun(events)) {
                return new Answer(
                        "sending", "is being sent to " + row.requireClaim().reference() + ".");
            }
            Answer own = present(entry, row);
            Auditor.Standing amended =
                    auditor.amend(source, new Auditor.Standing(own.status(), own.sentence(), own.reference(), false));
            return new Answer(amended.status(), amended.sentence(), amended.reference());
        } catch (Failure failure) {
            return new Answer("failed", "cannot be sent: " + failure.getMessage());
        }
    }

    private boolean isInTheLatestRun(List<History.Event> events) {
        return !events.isEmpty()
                && new Runs(ledger.database())
                        .latest(task.key(), 1).stream()
                                .anyMatch(run -> run.id()
                                        == events.get(events.size() - 1).run());
    }

    private Optional<Location> linkAbove(Location source) {
        Location root = task.namespace().rootOf(source).orElseThrow();
        return Stream.iterate(source.parent(), folder -> root.holds(folder) && !folder.equals(root), Location::parent)
                .filter(folder -> task.source()
                        .stat(folder)
                        .filter(entry -> entry.kind() == Entry.Kind.OTHER)
                        .isPresent())
                .findFirst();
    }

    private Answer gone(Location source, @Nullable Row row, List<History.Event> events) {
        Optional<Outstanding.Item> failedDelete = new Outstanding(ledger.database(), task.key())
                .find(source)
                .filter(item -> item.deleting() && item.kind() == Outstanding.Kind.FAILED);
        if (failedDelete.isPresent()) {
            return new Answer(
                    "failed",
                    "is gone from the source, and the delete of its copy failed: "
                            + failedDelete.get().reason() + ".");
        }
        if (row != null && row.claim() != null) {
            return features.policy(task.settings()).mirror()
                    ? new Answer(
                            "gone",
                            "is gone from the source. Its copy has not been deleted, because "
                                    + (new Outstanding(ledger.database(), task.key()).wasHeldBy(source, task.now())
                                            ? "the guard holds the delete. If it is meant to be gone, run sync or copy with --allow-deletes."
                                            : "no sync has run since, or a filter leaves it out."))
                    : new Answer(
                            "archived",
                            "has left the source. Its copy stays, because the task is an archive, and restore brings it back.");
        }
        History.Event last = events.isEmpty() ? null : events.get(events.size() - 1);
        if (last != null && last.kind() == History.Kind.CONSUMED && last.reference() == null) {
            return new Answer("consumed", "was unpacked, and was then " + last.detail() + ".");
        }
        Optional<Landings.Landing> landing = landings.last(source, null);
        if (landing.isEmpty() && landings.knows(source)) {
            return new Answer(
                    "absent", "was a folder, and is gone. Files have landed from it, which restore brings back.");
        }
        Location renamedTo = landing.filter(end -> end.kind() == Landings.Kind.RENAMED)
                .map(landings::lastNameAfter)
                .orElse(null);
        if (renamedTo != null) {
            return new Answer(
                    "renamed", "was renamed to " + task.reference(renamedTo) + ", and landed under that name.");
        }
        if (last != null && last.kind() == History.Kind.DELETED) {
            return new Answer(
                    "deleted", "is gone from the source, so " + last.reference() + " was deleted, into the trash.");
        }
        if (last != null && last.kind() == History.Kind.CONSUMED) {
            return new Answer("consumed", "landed at " + last.reference() + ", and was then " + last.detail() + ".");
        }
        return new Answer(
                "absent",
                landing.map(earlier -> "no longer exists. It last landed at " + earlier.reference() + ".")
                        .orElse(last == null ? "does not exist, and there is no record of it." : "no longer exists."));
    }

    /** A further sentence if the file lands with less than its own mode. */
    private String narrowing(Entry file) {
        SourceModes modes = features.modes(task);
        int mode = modes.of(file);
        if (mode == file.mode()) {
            return "";
        }
        Location folder = file.location().parent();
        while (!folder.equals(Location.TOP) && (file.mode() & modes.widestIn(folder.parent())) == mode) {
            folder = folder.parent();
        }
        return " It was sent with the mode %o, because the folder %s shuts others out. Only ForcePermissions at the target lands it wider."
                .formatted(mode, folder.path());
    }

    private Answer present(Entry entry, @Nullable Row row) {
        Row.Claim claim = row == null ? null : row.claim();
        if (row != null && row.isAt(entry)) {
            if (row.status() == Row.Status.LANDED && claim != null) {
                return new Answer(
                        "landed",
                        LANDED_AT + claim.reference() + " (CRC32C and length " + claim.landed()
                                + "), and has not changed since."
                                + narrowing(entry));
            }
            if (row.isLeftOutByFeature(entry)) {
                return new Answer("skipped", "is left out by " + row.trouble().reason() + ".");
            }
            if (row.status() == Row.Status.FAILED) {
                return new Answer(
                        row.trouble().isParked() ? "parked" : "failed",
                        "failed: " + row.trouble().reason() + " ("
                                + row.trouble().outlook(task.now()) + ").");
            }
        }
        Mapping mapping = new Mapping(task, List.of());
        Optional<Document> document = mapping.apply(entry, Pipeline.Event.ADD);
        if (document.isEmpty()) {
            return new Answer("dropped", "is dropped by " + mapping.droppedBy() + ".");
        }
        Optional<String> wait = features.reasonToWait(task, ledger.database(), entry);
        if (wait.isPresent()) {
            return new Answer("waiting", "is waiting " + wait.get() + ".");
        }
        Duration settleTime = task.settings().get(SyncSettings.SETTLE_TIME);
        if (entry.changed().plus(settleTime).isAfter(task.now())
                || task.source().isBeingWritten(entry.location())) {
            return new Answer(
                    "settling",
                    "is still settling: it is open, or has changed within the last " + Times.describe(settleTime)
                            + " (SettleTime).");
        }
        if (claim != null && claim.landed() != null) {
            return new Answer(
                    "changed", "has been touched since it landed. The next sync sends it if its content has changed.");
        }
        String reference = target.map(known -> known.resolve(document.get().reference()))
                .orElse(document.get().reference());
        return new Answer(
                "waiting",
                (claim == null ? "has not been picked up yet" : "was on its way, but has no receipt")
                        + ". The next sync will land it at " + reference + ".");
    }
}
