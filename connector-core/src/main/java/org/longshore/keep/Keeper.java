package org.longshore.keep;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.longshore.spi.Attributes;
import org.longshore.spi.Drafts;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Packer;
import org.longshore.spi.Staged;
import org.longshore.spi.Store;
import org.longshore.task.Task;
import org.longshore.wire.Origin;

/** Puts content into bins, before it is replaced or as it is deleted. */
public final class Keeper {
    public static final int PRIVATE = 0700;

    private static final int MOST_REMEMBERED = 10_000;

    private final BiConsumer<Task, Area> used;
    private final Map<String, Area> areas = new ConcurrentHashMap<>();
    private final AtomicLong lastTime = new AtomicLong();

    /** {@code used} hears of an area before anything is kept in it. */
    public Keeper(BiConsumer<Task, Area> used) {
        this.used = used;
    }

    /** The time for a request's bins. No two requests get the same, so none finds a name in its bins taken. */
    public Instant nextTime() {
        return Instant.ofEpochMilli(lastTime.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis())));
    }

    /** Creates the bin for a request's changes in a folder. Empty if their old content is not to be kept. */
    public Optional<Location> binFor(Task task, Location folder, Origin origin, Instant time, Drafts drafts) {
        if (origin.keep() == Origin.Keep.NOTHING
                || (origin.keep() == Origin.Keep.VERSION && KeepSettings.keepsNoVersions(task.settings()))) {
            return Optional.empty();
        }
        Area.Kind kind = origin.keep() == Origin.Keep.TRASH ? Area.Kind.TRASH : Area.Kind.VERSIONS;
        String key = kind + " " + task.key() + " " + folder.path();
        Area area = areas.get(key);
        if (area == null || !Area.isFolder(task.store(), area.location())) {
            area = areaFor(task, folder, kind, drafts);
            used.accept(task, area);
            if (areas.size() >= MOST_REMEMBERED) {
                areas.clear();
            }
            areas.put(key, area);
        }
        Location bin = Bin.place(area, folder, time, origin.sender(), task);
        task.store().createFolder(bin, PRIVATE);
        return Optional.of(bin);
    }

    /**
     * The highest area, from the root down, that a file of this folder can be renamed into. Trying it settles at once
     * whether we may write there, and whether it is in the same mount, namespace and encryption zone.
     */
    public static Area areaFor(Task task, Location folder, Area.Kind kind, Drafts drafts) {
        Store store = task.store();
        Location root = task.namespace().rootOf(folder).orElseThrow();
        Deque<Location> parents = new ArrayDeque<>(List.of(folder));
        while (!parents.getFirst().equals(root)) {
            parents.addFirst(parents.getFirst().parent());
        }
        Failure refusal = null;
        try (Drafts.Draft probe = drafts.start(
                folder, new Attributes(0600, new Metadata(null, null, List.of()), false, task.settings()))) {
            probe.seal();
            for (Area area : parents.stream()
                    .flatMap(parent -> Area.in(parent, kind, task).stream())
                    .toList()) {
                Location trial = area.location().child(Location.RESERVED_PREFIX + UUID.randomUUID());
                try {
                    store.createFolder(area.location(), PRIVATE);
                    // A link of that name would lead out of the root.
                    if (store.stat(area.location())
                            .filter(entry -> !entry.isFolder())
                            .isPresent()) {
                        throw Failure.conflict(task.reference(area.location()) + " is not a folder that we can use");
                    }
                    probe.publish(trial, false);
                } catch (Failure failure) {
                    if (failure.fault() == Fault.UNAVAILABLE || failure.tag() == Staged.Refusal.NO_ROOM) {
                        throw failure;
                    }
                    refusal = failure;
                    if (Area.isFolder(store, area.location())) {
                        removeIfEmpty(store, area.location());
                    }
                    continue;
                }
                store.remove(trial);
                return area;
            }
        }
        throw Failure.denied("there is no place for the " + kind.label() + " of " + task.reference(folder) + ": "
                + requireNonNull(refusal).getMessage());
    }

    /** Returns whether it is gone. */
    public static boolean removeIfEmpty(Store store, Location folder) {
        try {
            store.remove(folder);
            return true;
        } catch (Failure inUse) {
            return false;
        }
    }

    /**
     * Copies a file into a bin. A rename would leave its readers with no file until the new one is published, and HDFS
     * has no links. The copy is on disk before the file is replaced, because it may be the only one.
     */
    public static void copy(Task task, Entry file, Location bin, int mode, Drafts drafts) {
        Store store = task.store();
        Location to = bin.child(file.location().name());
        Attributes attributes = new Attributes(
                file.mode() & (mode | 0400),
                new Metadata(file.modified(), null, store.fields(file.location())),
                store.canSync(),
                task.settings(),
                to);
        try (Drafts.Draft draft = drafts.start(file.location().parent(), attributes)) {
            if (!readInto(draft, store, file)) {
                // What cannot be read has no readers to protect, and its replacement may be its repair.
                Location name = file.location();
                store.packer()
                        .filter(packer -> packer.containerOf(file).isPresent())
                        .ifPresentOrElse(
                                packer -> packer.change(
                                        new Packer.Change(name.parent(), List.of(), Set.of(name), Map.of(name, bin)),
                                        drafts),
                                () -> store.moveAside(name, to));
                return;
            }
            draft.seal();
            draft.publish(to, false);
        }
    }

    /** False if the file is damaged or closed to us. */
    private static boolean readInto(Drafts.Draft draft, Store store, Entry file) {
        byte[] buffer = new byte[(int) Math.min(file.size() + 1, 256 * 1024)];
        boolean writing = false;
        try (InputStream content = store.open(file.location(), 0)) {
            for (int count; (count = content.read(buffer)) >= 0; writing = false) {
                writing = true;
                draft.write(buffer, 0, count);
            }
            return true;
        } catch (IOException | Failure e) {
            Failure failure = e instanceof Failure sorted
                    ? sorted
                    : Failure.of("read " + store.namespace().reference(file.location()), (IOException) e);
            if (writing || failure.fault() == Fault.UNAVAILABLE || failure.fault() == Fault.NOT_FOUND) {
                throw failure;
            }
            return false;
        }
    }
}
