package org.longshore.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Handshake;

/** Refuses a target inside its own source, where each run would land the last run's files again. */
public final class Overlap {
    private Overlap() {}

    public static void requireApart(Task task, Handshake target) {
        Optional<Location> only = PairSettings.onlyFile(task);
        if (only.isPresent()) {
            // A single file may land beside itself, or below its own folder.
            String name = new Location(PairSettings.relativePath(task, only.get())).name();
            if (name.equals(only.get().name())
                    && target.rootIdentities()
                            .contains(task.source().identity(only.get().parent()))) {
                throw Failure.invalid(task.reference(only.get()) + " and its target are the same file");
            }
            return;
        }
        for (Location root : task.namespace().roots()) {
            for (String targetRoot : target.visibleHere(target.rootIdentities())) {
                if (Location.holds(task.source().identity(root), targetRoot)) {
                    throw Failure.invalid("the target " + targetRoot + " is inside its own source "
                            + task.reference(root) + "; move one of them");
                }
            }
        }
    }

    /** The source's roots that lie below a root of the target, as references there. */
    public static List<String> sourcesAtTarget(Task task, Handshake target) {
        List<String> references = target.rootReferences();
        List<String> visible = target.visibleHere(target.rootIdentities());
        List<String> inside = new ArrayList<>();
        for (int i = 0; i < Math.min(references.size(), target.rootIdentities().size()); i++) {
            String targetRoot = target.rootIdentities().get(i);
            for (Location root : PairSettings.onlyFile(task)
                    .map(List::of)
                    .orElse(task.namespace().roots())) {
                String source = task.source().identity(root);
                if (visible.contains(targetRoot) && Location.holds(targetRoot, source)) {
                    inside.add(references.get(i) + source.substring(targetRoot.length()));
                }
            }
        }
        return inside;
    }

    public static void requireOutside(List<String> sources, String reference) {
        if (sources.stream().anyMatch(source -> Location.holds(source, reference))) {
            throw Failure.invalid(reference + " is inside its own source; have the script give a reference outside it");
        }
    }
}
