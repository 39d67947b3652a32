package org.longshore.aci;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.function.Function;
import java.util.stream.Stream;
import org.longshore.aci.call.Action;
import org.longshore.aci.call.ActionSpec;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Parameter;
import org.longshore.aci.call.Reply;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.runtime.backup.StateBackup;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.wire.xml.Node;

/** BackupServer and RestoreServer. Neither reaches a file outside BackupDirectory. */
public final class BackupActions {
    private BackupActions() {}

    /** Saves the state as a new file. */
    public record Backup(Setup setup) implements Action {
        private static final Parameter<String> PATH =
                Parameter.text("Path", "BackupDirectory, which is the default, or a folder inside it.");
        private static final DateTimeFormatter TIME =
                DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss").withZone(ZoneOffset.UTC);

        @Override
        public ActionSpec spec() {
            return ActionSpec.of(
                    "BackupServer",
                    ActionSpec.Role.ADMIN,
                    "Saves the ledger and the queue as a ZIP file, and gives its name. Runs go on meanwhile.",
                    PATH);
        }

        @Override
        public Reply run(Call call) {
            Path folder = confine(setup, call.text(PATH));
            String name = TIME.format(setup.environment().now()) + "_"
                    + setup.settings().get(ServiceSettings.HOST).replace(':', '-') + "_"
                    + setup.settings().get(ServiceSettings.PORT);
            // Two backups of one second must not choose the same name.
            synchronized (Backup.class) {
                Path file = folder.resolve(name + ".zip");
                for (int copy = 2; Files.exists(file, LinkOption.NOFOLLOW_LINKS); copy++) {
                    file = folder.resolve(name + "_" + copy + ".zip");
                }
                StateBackup.write(setup, file, false);
                return new Reply.Data(Node.data().add("filename", file.toString()));
            }
        }
    }

    /** Puts a backup in the state's place. */
    public record Restore(Setup setup, Function<Path, String> restore) implements Action {
        private static final Parameter<String> FILE = Parameter.text("FileName", "The backup, inside BackupDirectory.");

        @Override
        public ActionSpec spec() {
            return ActionSpec.of(
                    "RestoreServer",
                    ActionSpec.Role.ADMIN,
                    "Stops the runs, puts a backup in the state's place, and starts again. The config stays as it is.",
                    FILE);
        }

        @Override
        public Reply run(Call call) {
            return new Reply.Data(Node.data().add("summary", restore.apply(confine(setup, call.get(FILE)))));
        }
    }

    /** A relative path starts at the config's folder if that leads inside, as the vendor's ./backups does. */
    private static Path confine(Setup setup, String asked) {
        Path base = LocalFiles.real(setup.settings()
                .find(ServiceSettings.BACKUPS)
                .orElseThrow(() -> Failure.denied(
                        "the config names no folder for backups; set BackupDirectory under [Connector]")));
        // Twice, because a .. after a missing folder can lead back to a link.
        return Stream.of(setup.config().folder(), base)
                .map(start -> LocalFiles.real(
                        LocalFiles.real(LocalFiles.requested(start, asked)).normalize()))
                .filter(path -> path.startsWith(base))
                .findFirst()
                .orElseThrow(() -> Failure.denied(asked + " is not inside " + base + " (BackupDirectory)"));
    }
}
