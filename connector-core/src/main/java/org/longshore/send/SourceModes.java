package org.longshore.send;

import org.jspecify.annotations.Nullable;
import org.longshore.spi.Entry;
import org.longshore.spi.FolderModes;
import org.longshore.spi.Location;
import org.longshore.task.Task;

/** The modes that a task's files land with. */
final class SourceModes {
    private final @Nullable FolderModes folders;

    SourceModes(Task task) {
        // A command's output waits in the state folder, whose privacy says nothing of who may read it.
        folders = CommandSource.isUsedBy(task.settings()) ? null : FolderModes.of(task.store());
    }

    int of(Entry file) {
        return folders == null ? file.mode() : folders.effective(file);
    }

    /** The widest mode of any file in the folder. */
    int widestIn(Location folder) {
        return folders == null ? 0777 : folders.reachOfNearest(folder);
    }
}
