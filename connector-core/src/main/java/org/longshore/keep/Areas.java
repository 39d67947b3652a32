package org.longshore.keep;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.state.Facts;
import org.longshore.task.Task;

/** The areas that a connector's tasks use, for the chores that concern all their bins. */
public record Areas(Database database) {
    /** How many files, of how many bytes as they were landed. */
    public record Size(long files, long bytes) {}

    /** An area can be anywhere below a root, and a root can be a whole cluster, so each is noted. */
    public void add(Task task, Area area) {
        new Facts(database)
                .change(prefix(task) + area.location().path(), area.location().path());
    }

    /** Notes the areas that others, such as a job's workers, have made for these folders. */
    public void discover(Task task, List<Location> folders) {
        Set<Location> looked = new HashSet<>();
        for (Location folder : folders) {
            for (Location at = folder; task.namespace().rootOf(at).isPresent() && looked.add(at); at = at.parent()) {
                candidatesIn(at, task)
                        .filter(area -> Area.isFolder(task.store(), area.location()))
                        .forEach(area -> add(task, area));
            }
        }
    }

    private static Stream<Area> candidatesIn(Location folder, Task task) {
        return Stream.of(Area.Kind.values()).flatMap(kind -> Area.in(folder, kind, task).stream());
    }

    private static String prefix(Task task) {
        return "area " + task.key() + " ";
    }

    private List<Area> of(Task task, Area.Kind kind) {
        return Stream.concat(
                        task.namespace().roots().stream().flatMap(root -> candidatesIn(root, task)),
                        new Facts(database)
                                .startingWith(prefix(task)).stream()
                                        .map(Location::new)
                                        .flatMap(location -> Area.at(location).stream()))
                .filter(area -> area.kind() == kind)
                .distinct()
                .toList();
    }

    /** The size of the task's bins; with a sender, of those that it made. */
    public Size size(Task task, Area.Kind kind, String sender) {
        LongAdder files = new LongAdder();
        LongAdder bytes = new LongAdder();
        for (Area area : of(task, kind)) {
            walk(task, area, area.location(), sender, bin -> {
                bin.forEachFile(task.store(), file -> {
                    files.increment();
                    bytes.add(file.size());
                });
                return false;
            });
        }
        return new Size(files.sum(), bytes.sum());
    }

    /** Removes the task's bins that are older than the retention; with a sender, only those that it made. */
    public void expire(Task task, Area.Kind kind, String sender, Duration retention) {
        Instant cutOff = task.now().minus(retention);
        for (Area area : of(task, kind)) {
            walk(task, area, area.location(), sender, bin -> {
                boolean expired = bin.time().isBefore(cutOff);
                if (expired) {
                    task.store().removeTree(bin.location());
                }
                return expired;
            });
        }
    }

    /** The visitor says whether it has removed the bin. A folder that this empties goes too, and true is returned. */
    private static boolean walk(Task task, Area area, Location mirror, String sender, Predicate<Bin> visitor) {
        List<Location> folders = Area.foldersIn(task.store(), mirror);
        boolean emptied = !folders.isEmpty();
        for (Location folder : folders) {
            emptied &= Bin.at(folder, area)
                    .map(bin ->
                            bin.isOf(task) && (sender.isEmpty() || bin.sender().equals(sender)) && visitor.test(bin))
                    .orElseGet(() -> walk(task, area, folder, sender, visitor));
        }
        return emptied && !mirror.equals(area.location()) && task.store().removeIfEmpty(mirror);
    }
}
