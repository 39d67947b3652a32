package org.longshore.send;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.state.Backlog;
import org.longshore.state.KnownFolders;
import org.longshore.wire.Count;

/**
 * Knows which folder stood at each path of a mirror's source. When a share is unmounted, its mount point is another
 * folder than the one that held the files, however alike the two look.
 */
final class Mounts implements AutoCloseable {
    private final Run run;
    private final KnownFolders known;
    private final Deque<Entry> above = new ArrayDeque<>();
    private final Backlog changed;
    /** The folders above the last missing file, each with whether it is in doubt. */
    private final Map<Location, Boolean> looked = new HashMap<>();

    private final Map<Location, Long> missingInDoubt = new TreeMap<>(Comparator.comparing(Location::path));

    Mounts(Run run) {
        this.run = run;
        known = new KnownFolders(run.database(), run.key());
        changed = new Backlog(run.database());
    }

    /** For each folder of a scan, from its root down. */
    void entered(Entry folder) {
        Entry.Inode inode = folder.inode();
        if (inode == null || !run.isMirror()) {
            return;
        }
        Location location = folder.location();
        while (!above.isEmpty() && !above.peek().location().equals(location.parent())) {
            above.pop();
        }
        KnownFolders.Known now = new KnownFolders.Known(
                identityOf(folder),
                !above.isEmpty() && requireNonNull(above.peek().inode()).volume() != inode.volume());
        above.push(folder);
        Optional<KnownFolders.Known> before = known.find(location);
        if (before.isEmpty()) {
            run.books().eventually(() -> known.save(location, now));
        } else if (!before.get().identity().equals(now.identity())) {
            changed.add(location, now.mount() + " " + now.identity());
        }
    }

    private static String identityOf(Entry folder) {
        Entry.Inode inode = folder.inode();
        return inode == null ? "" : inode.volume() + ":" + inode.number();
    }

    /** For each file that is missing, in order of path. */
    void missing(Location root, Location file) {
        looked.keySet().removeIf(folder -> !folder.holds(file));
        for (Location folder = file; !folder.equals(root); ) {
            folder = folder.parent();
            if (looked.computeIfAbsent(folder, this::isInDoubt)) {
                missingInDoubt.merge(folder, 1L, Long::sum);
            }
        }
    }

    // It looks again, because a share can go in the middle of a scan. An automounter removes the mount point too.
    private boolean isInDoubt(Location folder) {
        try {
            return known.find(folder)
                    .filter(before -> run.store()
                            .stat(folder)
                            .filter(Entry::isFolder)
                            .map(now -> !identityOf(now).equals(before.identity()))
                            .orElse(before.mount()))
                    .isPresent();
        } catch (Failure unknown) {
            return true;
        }
    }

    /** A folder of the root that has been swapped and has lost most of its files. One that is swapped for a newer copy has not. */
    Optional<Location> lostIn(Location root, long lastId) {
        return missingInDoubt.entrySet().stream()
                .filter(folder -> run.task().namespace().rootOf(folder.getKey()).equals(Optional.of(root)))
                .filter(folder -> 2 * folder.getValue() > run.ledger().claimsBelow(run.key(), folder.getKey(), lastId))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** Takes the folders that the scan found as the right ones, but for those in roots whose deletes are held. */
    void accept(Set<Location> heldRoots) {
        changed.drain((folder, note) -> {
            String[] parts = note.split(" ", 2);
            if (!heldRoots.contains(run.task().namespace().rootOf(folder).orElseThrow())) {
                run.books()
                        .eventually(() ->
                                known.save(folder, new KnownFolders.Known(parts[1], Boolean.parseBoolean(parts[0]))));
            }
        });
        if (run.report().of(run.key(), Count.DELETED) > 0) {
            run.books().eventually(known::prune);
        }
    }

    @Override
    public void close() {
        changed.close();
    }
}
