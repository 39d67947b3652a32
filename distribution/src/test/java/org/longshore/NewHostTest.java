package org.longshore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.ledger.History;
import org.longshore.ledger.Landings;
import org.longshore.runtime.backup.StateBackup;
import org.longshore.runtime.backup.StateRestore;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.state.State;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;

/** The state and the files move to a new host, where the root has another path, and each file another inode and ctime. */
class NewHostTest {
    @AutoClose
    private Served target;

    @AutoClose
    private Served old;

    @AutoClose
    private Served moved;

    private String settings;
    private Path backup;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        target = Served.target(folder.resolve("target"));
        old = new Served(folder.resolve("old"));
        moved = new Served(folder.resolve("new"));
        backup = folder.resolve("backup.zip");
        for (String name : List.of("a", "b", "sub/c", "sub/d")) {
            old.write("in/" + name, name);
        }
    }

    private void land(String... lines) throws IOException {
        settings = String.join("\n", target.asTarget(), "0=T", "[T]", String.join("\n", lines));
        old.configure(settings, "DirectoryPathCSVs=in").start().sync("T");
    }

    private void move() throws IOException {
        if (Files.notExists(backup)) {
            StateBackup.write(old.setup(), backup, false);
        }
        old.close();
        FileUtils.copyDirectory(
                old.folder.resolve("in").toFile(), moved.folder.resolve("data").toFile());
        FileUtils.deleteDirectory(old.folder.toFile());
        StateRestore.whileStopped(
                moved.configure(settings, "DirectoryPathCSVs=data").setup(), backup, false);
        moved.start();
    }

    private void declare(Path earlier) throws IOException {
        moved.configure(settings, "DirectoryPathCSVs=data", "MovedFrom=" + earlier)
                .reload();
    }

    @ParameterizedTest
    @ValueSource(strings = {"IngestEnableDeletes=True", "SkipDuplicates=True"})
    void nothingIsSentAgainAndTheEarlierFilesAreKnown(String setting) throws IOException {
        land(setting);
        Files.delete(old.folder.resolve("in/b"));
        old.sync("T");
        Map<String, String> landed = target.files("out");
        move();

        FetchResult first = moved.sync("T");

        assertThat(first.total(Count.UNCHANGED)).isEqualTo(3);
        assertThat(target.task("Out").sinceStart().landed()).isEqualTo(4);
        assertThat(target.files("out")).isEqualTo(landed);
        moved.write("data/a", "edited");
        assertThat(moved.sync("T").total(Count.UPDATED)).isOne();
        assertThat(target.files("out")).containsEntry("a", "edited").hasSameSizeAs(landed);
        FetchResult verified = moved.run("Verify", "T");
        assertThat(List.of(Count.MISSING, Count.ALTERED, Count.EXTRA, Count.ERRORS))
                .allMatch(count -> verified.total(count) == 0);
        try (State state = State.openToRead(moved.state())) {
            Location gone = LocalFiles.location(moved.folder.resolve("data/b"));
            assertThat(new Landings(state.database(), "T").knows(gone)).isTrue();
            assertThat(new History(state.database()).of("T", gone, 9))
                    .extracting(History.Event::kind)
                    .contains(History.Kind.LANDED);
        }
    }

    @Test
    void aMirrorThatIsOnlyPartlyCopiedWaitsToBeTold() throws IOException {
        land("IngestEnableDeletes=True");
        move();
        Files.delete(moved.folder.resolve("data/b"));

        assertThatThrownBy(() -> moved.sync("T")).hasMessageContaining("set MovedFrom=" + old.folder.resolve("in"));
        declare(old.folder.resolve("typo"));
        assertThatThrownBy(() -> moved.sync("T")).hasMessageContaining("nothing has landed from there");
        assertThat(target.files("out")).hasSize(4);

        declare(old.folder.resolve("in"));
        assertThat(moved.sync("T").total(Count.DELETED)).isOne();
        assertThat(target.files("out")).containsOnlyKeys("a", "sub/c", "sub/d");
    }

    @Test
    void aBackupFromBeforeTheLastRunsMovesToo() throws IOException {
        land();
        StateBackup.write(old.setup(), backup, false);
        old.write("in/later", "one");
        old.sync("T");
        move();
        moved.write("data/later", "two");

        moved.sync("T");

        assertThat(target.files("out")).containsEntry("later", "two").hasSize(5);
    }

    @Test
    void aRootThatIsStillEmptyIsRecognizedOnceItIsFilled() throws IOException {
        land("IngestEnableDeletes=True");
        move();
        Path later = Files.move(moved.folder.resolve("data"), moved.folder.resolve("later"));
        Files.createDirectory(moved.folder.resolve("data"));
        assertThat(moved.sync("T").toString()).contains("set MovedFrom=");

        Files.move(later, moved.folder.resolve("data"), StandardCopyOption.REPLACE_EXISTING);

        assertThat(moved.sync("T").total(Count.UNCHANGED)).isEqualTo(4);
    }

    @Test
    void aRootCanMoveIntoAFolderOfItsOwn() throws IOException {
        land();
        Path away = Files.move(old.folder.resolve("in"), old.folder.resolve("away"));
        Files.move(away, Files.createDirectory(old.folder.resolve("in")).resolve("sub"));
        old.configure(settings, "DirectoryPathCSVs=in/sub", "MovedFrom=in").reload();

        assertThat(old.sync("T").total(Count.UNCHANGED)).isEqualTo(4);
        assertThat(old.sync("T").total(Count.UNCHANGED)).isEqualTo(4);
    }
}
