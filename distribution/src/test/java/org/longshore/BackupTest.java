package org.longshore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.longshore.runtime.backup.StateBackup;
import org.longshore.runtime.backup.StateRestore;
import org.longshore.wire.Count;

/** The state is saved and put back. */
class BackupTest {
    @TempDir
    Path folder;

    @AutoClose
    private Served target;

    @AutoClose
    private Served sender;

    @BeforeEach
    void open() throws IOException {
        target = Served.target(folder.resolve("target"));
        sender = new Served(folder.resolve("sender"));
        sender.write("in/a", "one");
    }

    private void startSender(String... lines) throws IOException {
        sender.configure(target.asTarget(), "0=T", "[T]", "DirectoryPathCSVs=in", String.join("\n", lines))
                .start();
    }

    private static Path backUp(Served connector) {
        return Path.of(connector.call("BackupServer", "Path=./backups").textOf("filename"));
    }

    @Test
    void anOlderLedgerCatchesUpWithItsTarget() throws IOException {
        startSender("IngestEnableDeletes=True");
        sender.sync("T");
        Path backup = backUp(sender);
        sender.write("in/a", "two");
        sender.write("in/b", "b");
        sender.sync("T");

        sender.call("RestoreServer", "FileName=" + backup);

        assertThat(sender.overview().runs()).hasSize(1);
        sender.write("in/a", "three");
        Files.delete(sender.folder.resolve("in/b"));
        sender.write("in/c", "c");
        sender.sync("T");
        assertThat(target.files("out")).isEqualTo(Map.of("a", "three", "c", "c"));
        assertThat(backup).hasParent(sender.folder.resolve("backups"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                .isEqualTo("rw-------");
    }

    @Test
    void queuedRequestsComeBackWithTheirPayloads() throws IOException {
        target.queue("pause");
        String token = target.queueInsert("x", "queued");
        Path backup = backUp(target);
        target.close();
        FileUtils.deleteDirectory(target.state().toFile());

        StateRestore.whileStopped(target.setup(), backup, false);

        target.start().queue("resume");
        target.await(token, "Finished");
        assertThat(target.files("out")).isEqualTo(Map.of("x", "queued"));
    }

    @Test
    void aRestoreLosesNoAcceptedRequestAndRepeatsNoFinishedOne() throws IOException {
        target.queue("pause");
        String finished = target.queueInsert("x", "first");
        Path backup = backUp(target);
        target.queue("resume");
        target.await(finished, "Finished");
        Files.delete(target.folder.resolve("out/x"));
        target.queue("pause");
        String accepted = target.queueInsert("y", "second");

        target.call("RestoreServer", "FileName=" + backup.getFileName());

        target.queue("resume");
        target.await(accepted, "Finished");
        assertThat(target.files("out")).isEqualTo(Map.of("y", "second"));
    }

    @Test
    void aSourceThatWasHiddenAfterTheBackupIsStillWatched() throws IOException {
        startSender("DeleteAfterIngest=True");
        sender.sync("T");
        Path backup = backUp(sender);
        try (OutputStream producer = Files.newOutputStream(sender.write("in/slow", ""))) {
            producer.write("begun".getBytes(UTF_8));
            sender.sync("T");
            assertThat(sender.files("in")).isEmpty();
            sender.call("RestoreServer", "FileName=" + backup);
            producer.write(", and ended".getBytes(UTF_8));
        }

        sender.sync("T");

        assertThat(target.files("out")).containsEntry("slow", "begun, and ended");
    }

    @Test
    void aCommandsWaitingOutputLandsFromAnotherHost() throws IOException {
        String[] lines = {target.asTarget(), "0=T", "[T]", "Command=echo,new"};
        sender.configure(lines).start().sync("T");
        sender.write("state/c/output/T/waiting.out", "waiting");
        Path backup = backUp(sender);

        try (Served moved = new Served(folder.resolve("moved")).configure(lines)) {
            StateRestore.whileStopped(moved.setup(), backup, false);
            moved.start().sync("T");
        }

        assertThat(target.files("out")).containsEntry("waiting.out", "waiting").hasSize(3);
    }

    @Test
    void aDamagedStateFileIsMovedAside() throws IOException {
        startSender();
        sender.sync("T");
        Path backup = backUp(sender);
        assertThatThrownBy(() -> StateBackup.write(sender.setup(), backup, false))
                .hasMessageContaining("exists already");
        sender.close();
        sender.write("state/c/state.db", "damage ".repeat(1000));
        byte[] whole = Files.readAllBytes(backup);
        assertThatThrownBy(() -> StateBackup.write(sender.setup(), backup, true))
                .hasMessageContaining("damaged");
        assertThat(backup).hasBinaryContent(whole);
        assertThat(backup.getParent().toFile().list()).hasSize(1);

        assertThat(StateRestore.whileStopped(sender.setup(), backup, false)).contains("the damaged state file is in");

        assertThat(sender.start().sync("T").total(Count.UNCHANGED)).isOne();
    }

    @Test
    void aBadBackupIsRefusedAndChangesNothing() throws IOException {
        startSender();
        sender.sync("T");
        Path good = backUp(sender);
        byte[] bytes = Files.readAllBytes(good);
        assertRefused(Files.write(good.resolveSibling("cut"), Arrays.copyOf(bytes, bytes.length / 2)), "damaged");
        // A zip's directory has an entry's checksum 30 bytes before its name. A bit of the compressed data may be
        // unused.
        bytes[new String(bytes, ISO_8859_1).lastIndexOf("state.db") - 30] ^= 1;
        assertRefused(Files.write(good.resolveSibling("flipped"), bytes), "The state is as it was");
        assertRefused(
                edited(good, "backup.json", json -> json.replace("\"format\":1", "\"format\":2")), "newer Longshore");
        // SQLite keeps the number of the format in the four bytes from offset 60.
        assertRefused(
                edited(good, "state.db", file -> file.substring(0, 63) + 'c' + file.substring(64)), "newer Longshore");
        assertRefused(
                edited(good, "backup.json", json -> json.replace("\"state\":\"", "\"state\":\"0")), "another state");
        assertRefused(Files.copy(backUp(target), good.resolveSibling("foreign")), "another connector");

        assertThat(sender.sync("T").total(Count.UNCHANGED)).isOne();
        assertThat(sender.overview().runs()).hasSize(2);
    }

    @Test
    void theActionsStayInsideBackupDirectory() throws IOException {
        Path outside = Files.move(backUp(target), folder.resolve("outside.zip"));
        Files.createSymbolicLink(target.folder.resolve("backups/link"), folder);

        for (String path : List.of(folder.toString(), "..", "link")) {
            assertThatThrownBy(() -> target.call("BackupServer", "Path=backups/../../../" + path))
                    .hasMessageContaining("is not inside");
        }
        for (String file : List.of(outside.toString(), "link/outside.zip")) {
            assertThatThrownBy(() -> target.call("RestoreServer", "FileName=" + file))
                    .hasMessageContaining("is not inside");
        }
        target.configure("BackupDirectory=", "[FetchTasks]", "0=Out", "[Out]", "DirectoryPathCSVs=out")
                .reload();
        assertThatThrownBy(() -> backUp(target)).hasMessageContaining("set BackupDirectory");
    }

    private void assertRefused(Path backup, String why) {
        assertThatThrownBy(() -> sender.call("RestoreServer", "FileName=" + backup))
                .hasMessageContaining(why);
    }

    private static Path edited(Path backup, String entry, UnaryOperator<String> edit) throws IOException {
        Path copy = Files.copy(backup, backup.resolveSibling("edited.zip"), StandardCopyOption.REPLACE_EXISTING);
        try (FileSystem zip = FileSystems.newFileSystem(copy)) {
            Files.writeString(
                    zip.getPath(entry), edit.apply(Files.readString(zip.getPath(entry), ISO_8859_1)), ISO_8859_1);
        }
        return copy;
    }
}
