package org.longshore.keep;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.spi.Store;
import org.longshore.task.Task;

/**
 * A hidden folder that holds the earlier versions, or the trash, of the files below its parent. Only its owner can
 * enter it. The content that {@code PARENT/a/b.csv} once had is {@code AREA/a/MONTH/BIN/b.csv}: see {@link Bin}.
 */
public record Area(Location location, Kind kind) {
    public enum Kind {
        VERSIONS,
        TRASH;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        private String folderName() {
            return Location.RESERVED_PREFIX + label();
        }
    }

    /** The areas that a task may use in a folder. The second is for when another account owns the first. */
    static List<Area> in(Location parent, Kind kind, Task task) {
        return Stream.of("", "-" + Location.nameFor(task.key()))
                .map(suffix -> new Area(parent.child(kind.folderName() + suffix), kind))
                .toList();
    }

    static Optional<Area> at(Location location) {
        return Stream.of(Kind.values())
                .filter(kind -> location.name().startsWith(kind.folderName()))
                .findFirst()
                .map(kind -> new Area(location, kind));
    }

    /** The areas that exist in the folder and in those above it. */
    public static List<Area> over(Location folder, Task task) {
        List<Area> found = new ArrayList<>(folder.equals(Location.TOP) ? List.of() : over(folder.parent(), task));
        for (Kind kind : Kind.values()) {
            in(folder, kind, task).stream()
                    .filter(area -> isFolder(task.store(), area.location))
                    .forEach(found::add);
        }
        return found;
    }

    /** A folder that is closed to us is another account's, and holds nothing that we have kept. */
    static boolean isFolder(Store store, Location location) {
        try {
            return store.stat(location).filter(Entry::isFolder).isPresent();
        } catch (Failure failure) {
            if (failure.fault() == Fault.DENIED) {
                return false;
            }
            throw failure;
        }
    }

    public boolean isOpenTo(Store store) {
        try {
            store.stat(location.child("any"));
            return true;
        } catch (Failure failure) {
            return failure.fault() != Fault.DENIED;
        }
    }

    /** Where the bins of this folder's files are. */
    Location mirrorOf(Location folder) {
        return location.resolve(folder.path().substring(location.parent().path().length()));
    }

    /** The folders in one folder of this area, which are bins or lead to them. */
    static List<Location> foldersIn(Store store, Location mirror) {
        List<Location> folders = new ArrayList<>();
        try {
            store.list(
                    mirror,
                    entry -> {
                        if (entry.isFolder()) {
                            folders.add(entry.location());
                        }
                    },
                    (name, failure) -> {
                        throw failure;
                    });
        } catch (Failure failure) {
            if (!EnumSet.of(Fault.NOT_FOUND, Fault.CONFLICT, Fault.DENIED).contains(failure.fault())) {
                throw failure;
            }
        }
        return folders;
    }
}
