package org.longshore.keep;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.longshore.config.Times;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.spi.Store;
import org.longshore.task.Task;
import org.longshore.wire.Origin;

/**
 * A folder with what one request replaced or deleted in one folder. The files in it have their own names, and are
 * compressed or packed as they were. Its name says all else, so that no state is needed to restore from it.
 *
 * @param time when its files stopped being current
 * @param sender as in {@link Origin}
 * @param task the target's task, as it is spelled in a name
 */
public record Bin(Location location, Area.Kind kind, Instant time, String sender, String task) {
    private static final Pattern NAME = Pattern.compile(
            Pattern.quote(Location.RESERVED_PREFIX) + "([0-9]{8}T[0-9]{6}\\.[0-9]{3}Z)-([0-9a-f]*)-(.+)");

    static Location place(Area area, Location folder, Instant time, String sender, Task task) {
        // A folder for each month keeps a busy folder's bins under HDFS's limit of a million entries.
        return area.mirrorOf(folder)
                .child(Location.RESERVED_PREFIX + Times.IN_NAMES.format(time).substring(0, "yyyyMM".length()))
                .child(Location.RESERVED_PREFIX + Times.IN_NAMES.format(time) + "-" + sender + "-"
                        + Location.nameFor(task.key()));
    }

    static Optional<Bin> at(Location location, Area area) {
        Matcher name = NAME.matcher(location.name());
        return name.matches()
                ? Optional.of(new Bin(
                        location,
                        area.kind(),
                        Times.IN_NAMES.parse(name.group(1), Instant::from),
                        name.group(2),
                        name.group(3)))
                : Optional.empty();
    }

    /** The bins of one folder's files, oldest first. */
    public static List<Bin> of(Task task, Location folder) {
        return of(task.store(), Area.over(folder, task), folder);
    }

    static List<Bin> of(Store store, List<Area> areas, Location folder) {
        return areas.stream()
                .flatMap(area -> Area.foldersIn(store, area.mirrorOf(folder)).stream()
                        .filter(month -> month.name().startsWith(Location.RESERVED_PREFIX))
                        .flatMap(month -> Area.foldersIn(store, month).stream())
                        .flatMap(location -> at(location, area).stream()))
                .sorted(Comparator.comparing(Bin::time))
                .toList();
    }

    boolean isOf(Task owner) {
        return task.equals(Location.nameFor(owner.key()));
    }

    Optional<Entry> file(Store store, String name) {
        return store.stat(location.child(name)).filter(Entry::isFile);
    }

    public void forEachFile(Store store, Consumer<Entry> action) {
        try {
            store.list(
                    location,
                    entry -> {
                        if (entry.isFile() && !entry.location().name().startsWith(Location.RESERVED_PREFIX)) {
                            action.accept(entry);
                        }
                    },
                    (name, failure) -> {
                        throw failure;
                    });
        } catch (Failure failure) {
            // It may have expired since it was listed.
            if (failure.fault() != Fault.NOT_FOUND) {
                throw failure;
            }
        }
    }
}
