package org.longshore.audit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.longshore.ledger.Row;
import org.longshore.ledger.Rows;
import org.longshore.lua.LuaSettings;
import org.longshore.scan.PairSettings;
import org.longshore.send.hook.FeatureSet;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Handshake;
import org.longshore.wire.Transport;

/**
 * Finds files at the target that no source accounts for. A target's root can be a whole cluster, so it looks only
 * in TargetUri, and in the folder that holds all of the task's other references.
 */
final class Extras implements AutoCloseable {
    private final Task task;
    private final FeatureSet features;
    private final Rows ledger;
    private final Handshake handshake;
    private final Findings findings;
    /** References that a source accounts for, though the ledger has no claim on them. */
    private final Backlog unclaimed;

    private final Optional<String> configured;
    /** For each root of the target, the folder that holds the references outside TargetUri. */
    private final Map<String, String> areas = new TreeMap<>();

    Extras(Task task, FeatureSet features, Rows ledger, Handshake handshake, Findings findings) {
        this.features = features;
        this.task = task;
        this.ledger = ledger;
        this.handshake = handshake;
        this.findings = findings;
        unclaimed = new Backlog(ledger.database());
        configured = task.settings()
                .find(LuaSettings.TARGET_URI)
                .filter(handshake::holds)
                .map(handshake::resolve);
    }

    void expect(Location source, String reference, boolean claimed) {
        if (!claimed) {
            unclaimed.add(new Location(reference), "");
        }
        if (configured.filter(folder -> Location.holds(folder, reference)).isEmpty()) {
            handshake
                    .rootOf(reference)
                    .ifPresent(root -> areas.merge(
                            root,
                            within(root, placeOfRoot(source, reference)),
                            (one, other) -> within(root, common(one, other))));
        }
    }

    /** Takes as many names off the reference as it shares with the source's path below its root, and at least one. */
    private String placeOfRoot(Location source, String reference) {
        Location root = task.namespace().rootOf(source).orElse(source.parent());
        String place = parent(reference);
        for (Location at = source.parent(); !at.equals(root) && place.endsWith("/" + at.name()); at = at.parent()) {
            place = parent(place);
        }
        return place;
    }

    private static String common(String one, String other) {
        String folder = one;
        while (!folder.isEmpty() && !Location.holds(folder, other)) {
            folder = parent(folder);
        }
        return folder;
    }

    private static String within(String root, String folder) {
        return Location.holds(root, folder) ? folder : root;
    }

    private static String parent(String reference) {
        return reference.substring(0, Math.max(0, reference.lastIndexOf('/')));
    }

    void find(Transport target, Control control) {
        if (PairSettings.onlyFile(task).isPresent()) {
            // What else is in the folder of a single file is none of this task's business.
            return;
        }
        if (features.takesSources(task.settings())) {
            findings.note("extra files are not looked for, because this task's landed files outlive their sources");
            return;
        }
        List<String> folders = Stream.concat(configured.stream(), areas.values().stream())
                .distinct()
                .toList();
        for (String folder : folders) {
            if (folders.stream().noneMatch(outer -> !outer.equals(folder) && Location.holds(outer, folder))) {
                target.list(
                        folder,
                        reference -> {
                            control.checkpoint();
                            judge(reference);
                        },
                        problem -> findings.error(folder, Failure.denied(problem)));
            }
        }
    }

    private void judge(String reference) {
        Row owner = ledger.owner(reference).orElse(null);
        if (unclaimed.contains(new Location(reference)) || features.writesAtTarget(task.settings(), reference)) {
            return;
        }
        if (owner == null) {
            findings.differs(Count.EXTRA, reference, null, "no source has this reference");
        } else if (owner.task().equals(task.key())
                && features.policy(task.settings()).mirror()
                && owner.status() != Row.Status.DROPPED
                && isGone(owner.source())) {
            findings.differs(Count.EXTRA, reference, owner.source(), "its source is gone, and no sync has deleted it");
        }
    }

    private boolean isGone(Location source) {
        try {
            return task.namespace().rootOf(source).isPresent()
                    && task.source()
                            .stat(source)
                            .filter(entry -> !entry.isFolder())
                            .isEmpty();
        } catch (Failure reportedByTheScan) {
            return false;
        }
    }

    @Override
    public void close() {
        unclaimed.close();
    }
}
