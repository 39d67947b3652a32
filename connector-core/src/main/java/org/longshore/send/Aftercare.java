package org.longshore.send;

import java.time.Instant;
import java.util.Optional;
import org.longshore.config.Settings;
import org.longshore.config.Times;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.spi.Namespace;
import org.longshore.task.Task;

/** What becomes of a source once it has landed: it stays, is removed, or is moved to an archive. */
public final class Aftercare {

    private Aftercare() {}

    public static boolean takesSources(Settings task) {
        return task.get(SyncSettings.DELETE_AFTER)
                || task.find(FlowSettings.MOVE_AFTER).isPresent();
    }

    public static Optional<Location> archive(Settings task, Namespace namespace) {
        return task.find(FlowSettings.MOVE_AFTER).map(folder -> {
            try {
                return namespace.origin().isEmpty()
                        ? LocalFiles.location(task.config()
                                .folder()
                                .resolve(LocalFiles.path(folder))
                                .normalize())
                        : namespace.unconfined()
                                .locate(folder);
            } catch (Failure elsewhere) {
                throw task.problem(FlowSettings.MOVE_AFTER, "expected a folder on the source's own file system");
            }
        });
    }

    /** Where MoveAfterIngest puts a source. An archived file of the same name stays, and this one gets the time added. */
    static Optional<Location> archived(Task task, Location source) {
        return archive(task.settings(), task.namespace())
                .map(archive -> archive.resolve(task.namespace().below(source)))
                .map(to -> task.store().stat(to).isEmpty()
                        ? to
                        : to.parent().child(to.name() + "." + Times.IN_NAMES.format(Instant.now())));
    }
}
