package org.longshore.feature.control;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;

/** Completes the files that a run is given with their control or data files, since it decides on each pair as a whole. */
final class Partners {
    private Partners() {}

    static Collection<Location> of(Task task, ControlName names, List<Location> files) {
        Set<Location> all = new LinkedHashSet<>();
        Set<Location> controls = files.stream()
                .filter(file -> isFile(task, file))
                .map(file -> names.isControl(file) ? file : names.controlOf(file))
                .collect(Collectors.toSet());
        Stream.concat(controls.stream(), controls.stream().map(names::dataOf))
                .filter(file -> isFile(task, file))
                .forEach(all::add);
        if (names.byStem()) {
            for (Location folder :
                    controls.stream().map(Location::parent).distinct().toList()) {
                try {
                    task.source()
                            .list(
                                    folder,
                                    entry -> {
                                        if (entry.isFile() && controls.contains(names.controlOf(entry.location()))) {
                                            all.add(entry.location());
                                        }
                                    },
                                    (name, failure) -> {});
                } catch (Failure reportedByTheScan) {
                    all.add(folder);
                }
            }
        }
        return all;
    }

    // One file that cannot be looked at must not end the run.
    private static boolean isFile(Task task, Location file) {
        try {
            return task.source().stat(file).filter(Entry::isFile).isPresent();
        } catch (Failure reportedInItsTurn) {
            return false;
        }
    }
}
