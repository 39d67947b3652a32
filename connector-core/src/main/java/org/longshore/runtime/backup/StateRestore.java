package org.longshore.runtime.backup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.longshore.config.Times;
import org.longshore.feature.Features;
import org.longshore.ledger.Landings;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.state.Database;
import org.longshore.state.State;
import org.longshore.task.Task;

/**
 * Puts a backup in the state's place. Only the content of the state file is replaced, and that is saved first. No other
 * file of the state folder is removed or overwritten.
 */
public final class StateRestore implements AutoCloseable {
    private final Setup setup;
    private final State state;
    private final UnpackedBackup backup;
    private final Path folder;

    private StateRestore(Setup setup, State state, UnpackedBackup backup) {
        this.setup = setup;
        this.state = state;
        this.backup = backup;
        folder = ServiceSettings.stateFolder(setup.config());
    }

    /** Refuses a backup that is damaged, newer or of another connector. It changes nothing, so work may go on meanwhile. */
    public static StateRestore prepare(Setup setup, State state, Path file, boolean force) {
        UnpackedBackup backup = unpack(setup, file, state.scratchFolder());
        try {
            if (!force && !backup.manifest().state().equals(state.connectorId()) && isInUse(state.database())) {
                throw UnpackedBackup.refusal(
                        file,
                        "it is of another state than the one in "
                                + ServiceSettings.stateFolder(setup.config())
                                + ", which has landed files of its own. If you mean it, stop the connector and run restore-state --force");
            }
            return new StateRestore(setup, state, backup);
        } catch (RuntimeException e) {
            backup.close();
            throw e;
        }
    }

    private static UnpackedBackup unpack(Setup setup, Path file, Path parent) {
        UnpackedBackup backup = UnpackedBackup.of(
                file, parent.resolve("restore-" + setup.environment().newId()));
        Manifest manifest = backup.manifest();
        if (!manifest.connector().equals(setup.connector().name())
                || setup.tasks().stream().map(Task::key).noneMatch(manifest.tasks()::contains)) {
            backup.close();
            throw UnpackedBackup.refusal(
                    file,
                    "it is of another connector, a " + manifest.connector() + " one with the tasks "
                            + String.join(", ", manifest.tasks()));
        }
        return backup;
    }

    private static boolean isInUse(Database database) {
        return database.number("SELECT EXISTS (SELECT 1 FROM landing) OR EXISTS (SELECT 1 FROM receipt)") > 0;
    }

    /** For the command line. A state file that is damaged is moved aside. Returns what has been done. */
    public static String whileStopped(Setup setup, Path file, boolean force) {
        Path folder = ServiceSettings.stateFolder(setup.config());
        String note = "";
        if (isDamaged(folder)) {
            unpack(setup, file, folder).close();
            Path aside = folder.resolve(
                    "damaged-" + Times.IN_NAMES.format(setup.environment().now()));
            if (!State.setAside(folder, aside)) {
                throw inUse(folder);
            }
            note = "; the damaged state file is in " + aside;
        }
        try (State state = State.openSoon(folder).orElseThrow(() -> inUse(folder));
                StateRestore restore = prepare(setup, state, file, force)) {
            return restore.apply() + note;
        }
    }

    private static Failure inUse(Path folder) {
        return Failure.unavailable(
                "the state folder " + folder + " is in use; stop the connector first, or send it action=RestoreServer");
    }

    private static boolean isDamaged(Path folder) {
        try {
            if (State.exists(folder)) {
                State.requireIntact(folder);
            }
            return false;
        } catch (Failure failure) {
            if (failure.tag() != State.Trouble.DAMAGED) {
                throw failure;
            }
            return true;
        }
    }

    /** Nothing else may use the state meanwhile. Returns what has been done. */
    public String apply() {
        String done = "put back the backup of " + backup.manifest().time();
        if (isInUse(state.database())) {
            Path earlier = folder.resolve("before-restore-"
                    + Times.IN_NAMES.format(setup.environment().now()) + ".zip");
            StateBackup.write(setup, earlier, false);
            done += "; the state that it replaces is saved as " + earlier;
        }
        // The payloads come first, so that no crash leaves a queued request without its own.
        backup.manifest().entries().stream().filter(Manifest::isPayload).forEach(this::putBack);
        Features.ALL.createTables(state.database());
        Features.ALL.createTables(backup.snapshot().database());
        backup.snapshot().replace(state, Features.ALL.tablesThatOutlastARestore());
        return done;
    }

    private void putBack(String entry) {
        Path file = folder.resolve(entry);
        if (Files.exists(file) || hasLandedSince(LocalFiles.location(file))) {
            return;
        }
        try {
            Path parent = Files.createDirectories(requireNonNull(file.getParent()), LocalFiles.withMode(0700));
            LocalFiles.force(backup.folder().resolve(entry));
            Files.move(backup.folder().resolve(entry), file);
            LocalFiles.force(parent);
        } catch (IOException e) {
            throw Failure.of("put back " + file, e);
        }
    }

    private boolean hasLandedSince(Location output) {
        return setup.tasks().stream().anyMatch(task -> new Landings(state.database(), task.key()).knows(output));
    }

    @Override
    public void close() {
        backup.close();
    }
}
