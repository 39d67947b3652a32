package org.longshore.filesystem;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;

/**
 * Which folder is watched under which path. The operating system follows a folder wherever it is moved, and says
 * nothing when a mount or a link puts another under its path, so each folder's identity is kept to compare with.
 */
final class WatchedFolders {
    private record Watch(WatchKey key, Object identity) {}

    private final WatchService service;
    private final List<Location> roots;
    private final NavigableMap<String, Watch> byPath = new TreeMap<>();
    /** Links and bind mounts can give one folder several paths. */
    private final Map<WatchKey, List<Location>> byKey = new HashMap<>();

    WatchedFolders(WatchService service, List<Location> roots) {
        this.service = service;
        this.roots = roots;
    }

    void add(Location folder) throws IOException {
        remove(folder);
        // Read first: if the folder is swapped in between, the next comparison finds that.
        Object identity = identityOf(folder);
        WatchKey key = LocalFiles.path(folder).register(service, ENTRY_CREATE, ENTRY_MODIFY);
        byPath.put(folder.path(), new Watch(key, identity));
        byKey.computeIfAbsent(key, absent -> new ArrayList<>(1)).add(folder);
    }

    /** Ends the watch of a folder and of all below it. */
    void removeTree(Location folder) {
        String prefix = folder.child("").path();
        // The character after the slash is the digit 0.
        List.copyOf(byPath.subMap(prefix, prefix.replaceFirst("/$", "0")).keySet())
                .forEach(path -> remove(new Location(path)));
        remove(folder);
    }

    private void remove(Location folder) {
        Watch watch = byPath.remove(folder.path());
        List<Location> paths = watch == null ? null : byKey.get(watch.key());
        if (watch != null && paths != null && paths.remove(folder) && paths.isEmpty()) {
            byKey.remove(watch.key());
            watch.key().cancel();
        }
    }

    boolean contains(Location folder) {
        return byPath.containsKey(folder.path());
    }

    /** Each folder comes before those in it. */
    List<Location> all() {
        return byPath.keySet().stream().map(Location::new).toList();
    }

    List<Location> of(WatchKey key) {
        return List.copyOf(byKey.getOrDefault(key, List.of()));
    }

    /** Whether the path is watched, but no longer leads to the folder that is. */
    boolean isStale(Location folder) {
        Watch watch = byPath.get(folder.path());
        try {
            return watch != null && !(watch.key().isValid() && watch.identity().equals(identityOf(folder)));
        } catch (IOException gone) {
            return true;
        }
    }

    private Object identityOf(Location folder) throws IOException {
        Path path = LocalFiles.path(folder);
        LinkOption[] links = roots.contains(folder) ? new LinkOption[0] : new LinkOption[] {NOFOLLOW_LINKS};
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class, links);
        if (!attributes.isDirectory()) {
            throw new NotDirectoryException(path.toString());
        }
        // Windows has no file key.
        return requireNonNullElse(attributes.fileKey(), attributes.creationTime());
    }
}
