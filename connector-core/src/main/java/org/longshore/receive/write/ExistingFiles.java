package org.longshore.receive.write;

import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;
import org.longshore.spi.Source;
import org.longshore.spi.Store;

/** What the receiver has to find out, or clear away, about whatever is at a location already. */
public final class ExistingFiles {
    private ExistingFiles() {}

    /** The file's checksum, if it is one of these. A file of another length is not read. */
    public static Optional<Checksum> matching(Source store, Entry file, Set<Checksum> candidates) {
        boolean possible = file.isFile()
                && candidates.stream().anyMatch(candidate -> candidate.length() == file.size())
                && !store.isBeingWritten(file.location());
        return possible ? Optional.of(store.checksum(file)).filter(candidates::contains) : Optional.empty();
    }

    /** Deletes leave folders behind, and a file may take the place of one that has nothing left in it. */
    static boolean removeIfNoFiles(Store store, Location folder) {
        if (holdsFiles(store, folder)) {
            return false;
        }
        removeFolders(store, folder);
        return true;
    }

    /** It removes no file, so one that has arrived since the look makes it fail as a conflict. */
    private static void removeFolders(Store store, Location folder) {
        store.list(
                folder,
                entry -> {
                    if (entry.isFolder()) {
                        removeFolders(store, entry.location());
                    }
                },
                (name, failure) -> {});
        store.remove(folder);
    }

    private static boolean holdsFiles(Source store, Location folder) {
        AtomicBoolean found = new AtomicBoolean();
        store.list(
                folder,
                entry -> found.set(found.get() || !entry.isFolder() || holdsFiles(store, entry.location())),
                (name, failure) -> found.set(true));
        return found.get();
    }
}
