package org.longshore.receive;

import java.util.Set;
import java.util.function.Consumer;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.task.Task;

/** The files below one folder of a target, without those that the connector keeps for itself. */
public final class FileListing {
    private final Task task;
    private final Location top;
    private final Set<Location> hidden;

    FileListing(Task task, Location top) {
        this.task = task;
        this.top = top;
        hidden = task.locationsOf(task.ownFiles());
    }

    /** Gives each file's reference, and a sentence for each folder that cannot be read. A missing folder is empty. */
    public void walk(Consumer<String> files, Consumer<String> problems) {
        walk(top, files, problems);
    }

    private void walk(Location folder, Consumer<String> files, Consumer<String> problems) {
        try {
            task.store()
                    .list(
                            folder,
                            entry -> visit(entry, files, problems),
                            (location, failure) -> problems.accept(failure.getMessage()));
        } catch (Failure failure) {
            if (failure.fault() != Fault.NOT_FOUND) {
                problems.accept(failure.getMessage());
            }
        }
    }

    private void visit(Entry entry, Consumer<String> files, Consumer<String> problems) {
        Location location = entry.location();
        if (location.isReserved() || hidden.contains(location)) {
            return;
        }
        if (!entry.isFolder()) {
            files.accept(task.reference(location));
        } else if (!task.namespace().roots().contains(location)) {
            walk(location, files, problems);
        }
    }
}
