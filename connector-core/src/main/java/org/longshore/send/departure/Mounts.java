package org.longshore.send.departure;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.longshore.ledger.Ledger;
import org.longshore.scan.Coverage;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.spi.Trait;
import org.longshore.state.Backlog;
import org.longshore.task.Task;

/**
 * Knows which folder stood at each path of a mirror's source. When a share is unmounted, its mount point is another
 * folder than the one that held the files, however alike the two look.
 */
public final class Mounts implements AutoCloseable {
    /** The identity of a folder that has been seen as two different ones. It equals no real one. */
    private static final String IN_DOUBT = "?";

    private final Task task;
    private final Ledger ledger;
    private final KnownFolders known;

    /** The folders from a root down to the one that the scan is in. */
    private final Deque<Entry> above = new ArrayDeque<>();

    /** Folders that are not the known ones, each with what it is now. */
    private final Backlog changed;

    /** The folders above the last missing file, each with whether it may have been swapped. */
    private final Map<Location, Boolean> looked = new HashMap<>();

    private final Map<Location, Long> missingInSwapped = new TreeMap<>(Comparator.comparing(Location::path));

    /** Swapped folders with files whose fate this run leaves open. */
    private final Set<Location> undecided = new HashSet<>();

    private Location lastParent = Location.TOP;
    private long lastVolume;

    public Mounts(Task task, Ledger ledger) {
        this.task = task;
        this.ledger = ledger;
        known = new KnownFolders(ledger.database(), task.key());
        changed = new Backlog(ledger.database());
    }

    /** For each folder of a mirror's scan, from its root down. */
    public void folderFound(Entry folder) {
        Entry.Inode inode = folder.inode();
        if (inode == null) {
            return;
        }
        Location location = folder.location();
        while (!above.isEmpty() && !above.peek().location().equals(location.parent())) {
            above.pop();
        }
        boolean isRoot = above.isEmpty();
        boolean isMountPoint = !isRoot && requireNonNull(above.peek().inode()).volume() != inode.volume();
        KnownFolders.Known now = new KnownFolders.Known(folder.inodeText(), isMountPoint);
        above.push(folder);
        KnownFolders.Known before = known.find(location).orElse(null);
        // What tells of a share is committed at once, so that no crash leaves its files in the ledger without it.
        if (before == null && (isRoot || isMountPoint)) {
            known.save(location, now);
        } else if (before == null) {
            ledger.later(() -> saveIfNew(location, now));
        } else if (!before.identity().equals(now.identity())) {
            changed.add(location, now.mount() + " " + now.identity());
            if (!before.identity().equals(IN_DOUBT) && (isRoot || isMountPoint)) {
                known.save(location, new KnownFolders.Known(IN_DOUBT, before.mount() || isMountPoint));
            }
        }
    }

    /** For a file of a lost ledger. Any folder between it and its root may by now be a bare mount point. */
    void doubtFoldersAbove(Location file) {
        if (task.has(Trait.LOCAL)) {
            for (Location at = file.parent(); !task.namespace().roots().contains(at); at = at.parent()) {
                saveIfNew(at, new KnownFolders.Known(IN_DOUBT, false));
            }
        }
    }

    private void saveIfNew(Location folder, KnownFolders.Known now) {
        if (known.find(folder).isEmpty()) {
            known.save(folder, now);
        }
    }

    /** Looks at the folders above a file if the scan has not, as in a watched run, or a share has come in between. */
    public void fileFound(Entry file) {
        Entry.Inode inode = file.inode();
        Location parent = file.location().parent();
        if (inode == null || (parent.equals(lastParent) && inode.volume() == lastVolume)) {
            return;
        }
        lastParent = parent;
        lastVolume = inode.volume();
        if (above.stream()
                .noneMatch(folder -> folder.location().equals(parent)
                        && requireNonNull(folder.inode()).volume() == lastVolume)) {
            lookAt(parent);
        }
    }

    private void lookAt(Location folder) {
        if (task.namespace().rootOf(folder).isEmpty()) {
            return;
        }
        if (!task.namespace().roots().contains(folder)) {
            lookAt(folder.parent());
        }
        Optional<Entry> entry;
        try {
            entry = task.source().stat(folder);
        } catch (Failure unknown) {
            known.save(folder, new KnownFolders.Known(IN_DOUBT, true));
            return;
        }
        entry.ifPresent(this::folderFound);
    }

    /** For each file that is missing, in order of path. */
    void missing(Location root, Location file, Coverage coverage) {
        looked.keySet().removeIf(folder -> !folder.holds(file));
        for (Location folder = file; !folder.equals(root); ) {
            folder = folder.parent();
            if (looked.computeIfAbsent(folder, at -> mayBeSwapped(at, root, coverage))) {
                missingInSwapped.merge(folder, 1L, Long::sum);
            }
        }
    }

    /** The same for a file that this run does not delete. */
    void mayBeMissing(Location root, Location file, Coverage coverage) {
        missing(root, file, coverage);
        missingInSwapped.keySet().stream().filter(folder -> folder.holds(file)).forEach(undecided::add);
    }

    /** It looks again, because a share can go in the middle of a scan. An automounter removes the mount point too. */
    private boolean mayBeSwapped(Location folder, Location root, Coverage coverage) {
        try {
            return changed.contains(folder)
                    || known.find(folder)
                            .filter(before -> task.source()
                                    .stat(folder)
                                    .filter(Entry::isFolder)
                                    .map(now -> !now.inodeText().equals(before.identity()))
                                    .orElse(before.mount()))
                            .isPresent();
        } catch (Failure unknown) {
            if (unknown.fault() == Fault.UNAVAILABLE) {
                coverage.addLostRoot(root, unknown);
            }
            return true;
        }
    }

    /**
     * A folder of the root that has been swapped and has lost most of its files, which a newer copy of it would not have.
     * Once deletes are held, any loss will do, because a producer may since have filled the bare mount point.
     */
    Optional<Location> swappedIn(Location root, ToLongFunction<Location> landedBelow, boolean wasHeld) {
        return missingInSwapped.entrySet().stream()
                .filter(folder -> task.namespace().rootOf(folder.getKey()).equals(Optional.of(root)))
                .filter(folder -> wasHeld || 2 * folder.getValue() > landedBelow.applyAsLong(folder.getKey()))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** Takes the folders that the scan found as the right ones, except where their missing files are not yet dealt with. */
    void accept(Set<Location> heldRoots, Coverage coverage, boolean anyDeleted) {
        changed.drain((folder, note) -> {
            String[] parts = note.split(" ", 2);
            Location root = task.namespace().rootOf(folder).orElseThrow();
            if (!heldRoots.contains(root)
                    && !coverage.isLost(root)
                    && coverage.covers(folder)
                    && !undecided.contains(folder)) {
                ledger.later(
                        () -> known.save(folder, new KnownFolders.Known(parts[1], Boolean.parseBoolean(parts[0]))));
            }
        });
        if (anyDeleted) {
            ledger.later(known::prune);
        }
    }

    @Override
    public void close() {
        changed.close();
    }
}
