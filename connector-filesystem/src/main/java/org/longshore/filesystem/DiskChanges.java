package org.longshore.filesystem;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;
import org.longshore.spi.Changes;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Changes on disk, from the operating system. It watches folders one by one, so each new one is added as it comes. A
 * folder is news whenever its watch begins, for what arrived while no one was watching.
 */
final class DiskChanges implements Changes {
    private static final Logger LOG = LoggerFactory.getLogger(DiskChanges.class);

    private static final int MOST_AT_ONCE = 10_000;
    private static final Duration SHORTEST_REST = Duration.ofSeconds(1);
    private static final Duration LONGEST_REST = Duration.ofSeconds(30);
    /** A review reads every folder's identity, so a large tree is reviewed less often. */
    private static final int REST_FOR_EACH_REVIEW = 100;

    private final DiskStore store;
    private final Predicate<Location> wanted;
    private final WatchService service;
    private final WatchedFolders folders;
    /** Folders that are there and cannot be watched, each with the reason. */
    private final Map<Location, String> refused = new LinkedHashMap<>();

    private long nextReview = System.nanoTime();

    DiskChanges(DiskStore store, Predicate<Location> wanted) {
        this.store = store;
        this.wanted = wanted;
        try {
            service = FileSystems.getDefault().newWatchService();
        } catch (IOException e) {
            throw Failure.of("watch " + store.namespace().describe(), e);
        }
        folders = new WatchedFolders(service, store.namespace().roots());
    }

    @Override
    public List<Location> next(Duration longest) {
        List<Location> changed = new ArrayList<>();
        long start = System.nanoTime();
        if (start - nextReview >= 0) {
            review(changed);
            long end = System.nanoTime();
            long rest = Math.max(SHORTEST_REST.toNanos(), (end - start) * REST_FOR_EACH_REVIEW);
            nextReview = end + Math.min(rest, LONGEST_REST.toNanos());
        }
        try {
            for (WatchKey key = service.poll(longest.toMillis(), TimeUnit.MILLISECONDS);
                    key != null;
                    key = changed.size() < MOST_AT_ONCE ? service.poll() : null) {
                List<WatchEvent<?>> events = key.pollEvents();
                key.reset();
                for (Location folder : folders.of(key)) {
                    if (folders.isStale(folder)) {
                        renew(folder, changed);
                    } else {
                        events.forEach(event -> take(folder, event, changed));
                    }
                }
            }
        } catch (InterruptedException e) {
            throw Control.interrupted();
        }
        return changed;
    }

    /** Finds what raises no event: a mount, a link that points elsewhere, or a root that has moved or come back. */
    private void review(List<Location> changed) {
        for (Location folder : folders.all()) {
            if (folders.isStale(folder)) {
                renew(folder, changed);
            }
        }
        List<Location> roots = store.namespace().roots();
        refused.keySet().removeIf(folder -> !roots.contains(folder) && !folders.contains(folder.parent()));
        List.copyOf(refused.keySet()).forEach(folder -> renew(folder, changed));
        for (Location root : roots) {
            if (!folders.contains(root) && !refused.containsKey(root)) {
                renew(root, changed);
            }
        }
    }

    private void take(Location folder, WatchEvent<?> event, List<Location> changed) {
        if (!(event.context() instanceof Path name)) {
            // The folder's events overflowed.
            renew(folder, changed);
            return;
        }
        Location location = folder.child(name.toString());
        boolean created = event.kind() == StandardWatchEventKinds.ENTRY_CREATE;
        if (!Files.isDirectory(LocalFiles.path(folder).resolve(name), LinkOption.NOFOLLOW_LINKS)) {
            if (created) {
                folders.removeTree(location);
            }
            changed.add(location);
        } else if (created) {
            renew(location, changed);
        }
    }

    /** Watches whatever is at the path now, in place of what was. */
    private void renew(Location folder, List<Location> changed) {
        folders.removeTree(folder);
        if (add(folder)) {
            changed.add(folder);
        }
    }

    /** Whether the folder is news. One that cannot be watched is, the first time, so that a run looks at it. */
    private boolean add(Location folder) {
        if (!wanted.test(folder)) {
            return false;
        }
        try {
            folders.add(folder);
            store.list(
                    folder,
                    entry -> {
                        if (entry.isFolder()) {
                            add(entry.location());
                        }
                    },
                    (name, failure) -> {});
            refused.remove(folder);
            return true;
        } catch (NoSuchFileException | NotDirectoryException gone) {
            refused.remove(folder);
            return false;
        } catch (IOException e) {
            return refuse(folder, Failure.of("watch " + folder.path(), e));
        } catch (Failure failure) {
            return failure.fault() != Fault.NOT_FOUND && refuse(folder, failure);
        }
    }

    private boolean refuse(Location folder, Failure failure) {
        String why = failure.getMessage()
                + (failure.getMessage().contains("inotify") ? "; raise fs.inotify.max_user_watches" : "");
        if (refused.isEmpty()) {
            LOG.warn("{}. Until it can be watched, its files wait for the schedule", why);
        }
        return refused.put(folder, why) == null;
    }

    @Override
    public Optional<String> trouble() {
        return refused.values().stream().findFirst();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(service);
    }
}
