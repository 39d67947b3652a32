package org.longshore.receive;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Store;
import org.longshore.task.Task;
import org.longshore.wire.Insert;

/** What to do about whatever is at a document's location: the rule that a sync replaces only what it landed. */
enum Verdict {
    CREATE,
    REPLACE,
    /** The same content is there already. */
    ADOPT,
    SKIP;

    /** Throws a conflict if the document may not land. Call it with the location locked. */
    static Verdict on(Order order, @Nullable Entry there, Checksum incoming) {
        Store store = order.task().store();

        Insert.Terms terms = order.insert().terms();
        if (there == null
                || (!order.insert().isDirect() && there.isFolder() && removeIfNoFiles(store, there.location()))) {
            return CREATE;
        }
        if (!there.isFile()) {
            throw Failure.conflict(order.reference() + " is a " + (there.isFolder() ? "folder" : "link or device")
                    + "; move it away, or use another reference");
        }
        LandSettings.OnConflict policy = order.task().settings().get(LandSettings.ON_CONFLICT);
        if (terms == null && policy == LandSettings.OnConflict.REPLACE) {
            return REPLACE;
        }
        Set<Checksum> ours = new HashSet<>(terms == null ? Set.of() : terms.sent());
        ours.add(incoming);
        Optional<Checksum> match = matching(store, there, ours);
        if (match.isPresent()) {
            // A copy that we find may not be on disk yet, so a source is never removed on the strength of one.
            return match.get().equals(incoming) && !order.isDurable() ? ADOPT : REPLACE;
        }
        if (policy == LandSettings.OnConflict.REPLACE && terms != null && terms.overwrite()) {
            return REPLACE;
        }
        if (policy == LandSettings.OnConflict.SKIP && order.insert().isDirect() && !order.isDurable()) {
            return SKIP;
        }
        throw Failure.conflict(
                terms != null && !terms.overwrite()
                        ? order.reference()
                                + " holds other content, which this task did not write, or whose source it has since taken away; both files are kept."
                                + " Move one of them away, give the file another reference, or set IngestOverwrite=True"
                        : order.reference() + " holds other content and OnConflict is not Replace; both files are kept."
                                + " Move one of them away, use another reference, or set OnConflict=Replace");
    }

    /** A sync, which names what it has sent, deletes nothing else. */
    static Optional<Failure> objectionToDeleting(Task task, Entry file, @Nullable Set<Checksum> sent) {
        return sent == null || matching(task.store(), file, sent).isPresent()
                ? Optional.empty()
                : Optional.of(Failure.conflict(task.reference(file.location())
                        + " holds content that this sync did not land, so it is not deleted"));
    }

    /** The file's checksum, if it is one of these. */
    private static Optional<Checksum> matching(Store store, Entry file, Set<Checksum> candidates) {
        boolean possible = candidates.stream().anyMatch(candidate -> candidate.length() == file.size())
                && !store.isBeingWritten(file.location());
        return possible ? Optional.of(store.checksum(file)).filter(candidates::contains) : Optional.empty();
    }

    // Deletes leave folders behind, and a file may take the place of one that has nothing left in it.
    private static boolean removeIfNoFiles(Store store, Location folder) {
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

    private static boolean holdsFiles(Store store, Location folder) {
        AtomicBoolean found = new AtomicBoolean();
        store.list(
                folder,
                entry -> found.set(found.get() || !entry.isFolder() || holdsFiles(store, entry.location())),
                (name, failure) -> found.set(true));
        return found.get();
    }
}
