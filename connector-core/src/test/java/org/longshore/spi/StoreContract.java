package org.longshore.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.config.Config;
import org.longshore.config.Settings;
import org.longshore.task.Task;

/** What every store must do. A connector's test extends this, and runs it on real storage. */
public abstract class StoreContract {
    private Task task;
    private Store store;
    private Location root;

    protected abstract Connector connector();

    /** The lines of a writable task's section, with a root that no other test uses. */
    protected abstract String taskLines(Path scratch) throws IOException;

    @BeforeEach
    void openStore(@TempDir Path scratch) throws IOException {
        Path file = Files.writeString(scratch.resolve("contract.cfg"), "[Task]\n" + taskLines(scratch));
        Settings settings = new Settings(Config.read(file), "Task");
        store = connector().open(settings);
        task = new Task(settings, store, List.of());
        root = store.namespace().roots().get(0);
    }

    @AfterEach
    void closeStore() {
        store.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t_16:00:00.csv",
                "a+b",
                " a b ",
                "50%",
                "%41",
                "a&b#c?d",
                "[1]*",
                "{a,b}",
                "😀日本",
                "line\nbreak",
                "back\\slash",
                ".hidden"
            })
    void awkwardNamesAreOrdinary(String name) throws IOException {
        Location file = task.confineForWriting(name);
        put(root.child("1"), "neighbour");
        put(file, name);

        assertThat(read(file, 0)).isEqualTo(name);
        assertThat(names(root)).containsExactlyInAnyOrder("1", file.name());
        assertThat(task.confine(task.reference(file))).isEqualTo(file);
        store.remove(file);
        assertThat(names(root)).containsExactly("1");
    }

    @Test
    void theOldFileStaysUntilTheNewOneIsPublished() throws IOException {
        Location file = root.resolve("deep/er/file");
        put(file, "old");
        String version = task.file(file).version();

        Staged staged = stage(file, "new".getBytes(UTF_8), attributes(0644, List.of(), true));
        assertThat(read(file, 0)).isEqualTo("old");
        assertFails(Fault.CONFLICT, "file", () -> staged.publish(file, false));
        assertThat(read(file, 0)).isEqualTo("old");

        staged.publish(file, true);
        assertThat(read(file, 1)).isEqualTo("ew");
        assertThat(names(file.parent())).containsExactly("file");
        assertThat(task.file(file).version()).isNotEqualTo(version);
    }

    @Test
    void anAbortedFileCanBeRemoved() {
        Location temporary = root.child(Location.RESERVED_PREFIX + "aborted.tmp");
        Staged staged = store.stage(temporary, attributes(0644, List.of(), false));
        staged.write(new byte[4096], 0, 4096);

        staged.abort();
        store.remove(temporary);
        store.remove(temporary);

        assertThat(names(root)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3_000_001})
    void theChecksumIsThatOfTheBytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        Location file = root.child("file");
        stage(file, bytes, attributes(0644, List.of(), false)).publish(file, false);

        assertThat(store.checksum(task.file(file)))
                .isEqualTo(Checksum.of(bytes))
                .isEqualTo(store.readBack(file));
    }

    @Test
    void aFileKeepsItsModeTimeAndFields() {
        Location file = root.child("file");
        List<Field> fields =
                List.of(new Field("Empty", ""), new Field("Tag", "é"), new Field("Tag", "b"), new Field("a/b#2", "c"));
        stage(file, new byte[1], attributes(0440, fields, false)).publish(file, false);

        assertThat(task.file(file).mode()).isEqualTo(0440);
        assertThat(task.file(file).modified()).isEqualTo("2010-01-02T03:04:05.678Z");
        assertThat(store.fields(file)).isEqualTo(fields);
    }

    @Test
    void aDateBefore1970IsKeptToTheSecondAtLeast() {
        Location file = root.child("file");
        put(file, "x");

        store.update(file, new Metadata(Instant.parse("1969-07-20T20:17:40.250Z"), null, List.of()));

        assertThat(task.file(file).modified().truncatedTo(ChronoUnit.SECONDS)).isEqualTo("1969-07-20T20:17:40Z");
    }

    @Test
    void anUpdateChangesOnlyWhatItNames() {
        Location file = root.child("file");
        List<Field> fields = List.of(new Field("Keep", "1"), new Field("Tag", "a"), new Field("Tag", "b"));
        stage(file, new byte[1], attributes(0644, fields, false)).publish(file, false);

        store.update(file, new Metadata(Instant.ofEpochSecond(86_400), null, List.of(new Field("Tag", "c"))));

        assertThat(task.file(file).modified()).isEqualTo("1970-01-02T00:00:00Z");
        assertThat(store.fields(file)).containsExactly(new Field("Keep", "1"), new Field("Tag", "c"));
    }

    @Test
    void whatIsMissingSaysSoAndIsNeverEmpty() {
        put(root.child("file"), "x");

        assertThat(store.stat(root.child("missing"))).isEmpty();
        assertThat(store.stat(root.resolve("file/below"))).isEmpty();
        assertFails(Fault.NOT_FOUND, "missing", () -> names(root.child("missing")));
        assertFails(Fault.NOT_FOUND, "missing", () -> store.open(root.child("missing"), 0));
        assertFails(Fault.CONFLICT, "file", () -> names(root.child("file")));
    }

    @Test
    void filesAndFoldersDoNotReplaceEachOther() {
        put(root.resolve("folder/file"), "x");

        assertFails(Fault.CONFLICT, "file", () -> put(root.resolve("folder/file/below"), "y"));
        assertFails(Fault.CONFLICT, "folder", () -> store.remove(root.child("folder")));
        assertThat(names(root.child("folder"))).containsExactly("file");
    }

    @Test
    void aFileCanBeMovedAsideAndRemovedWithItsFolder() throws IOException {
        Location file = root.child("file");
        put(file, "regretted");
        Location trash = root.child(Location.RESERVED_PREFIX + "trash");
        Location inTrash = trash.resolve("bin/file");

        store.moveAside(file, inTrash);

        assertThat(store.stat(file)).isEmpty();
        assertThat(read(inTrash, 0)).isEqualTo("regretted");
        put(file, "new");
        assertFails(Fault.CONFLICT, "file", () -> store.moveAside(inTrash, file));

        store.removeTree(trash);

        assertThat(names(root)).containsExactly("file");
    }

    @Test
    void aFileCanBePublishedInAnotherFolder() throws IOException {
        Location kept = root.resolve(Location.RESERVED_PREFIX + "versions/bin/file");
        store.createFolder(kept.parent(), 0700);

        stage(root.child("file"), "old".getBytes(UTF_8), attributes(0644, List.of(), false))
                .publish(kept, false);

        assertThat(read(kept, 0)).isEqualTo("old");
    }

    private Attributes attributes(int mode, List<Field> fields, boolean durable) {
        return new Attributes(
                mode, new Metadata(Instant.parse("2010-01-02T03:04:05.678Z"), null, fields), durable, task.settings());
    }

    private Staged stage(Location file, byte[] bytes, Attributes attributes) {
        Staged staged = store.stage(
                file.parent().child(Location.RESERVED_PREFIX + UUID.randomUUID()),
                new Attributes(
                        attributes.mode(), attributes.metadata(), attributes.durable(), attributes.settings(), file));
        staged.write(bytes, 0, bytes.length);
        staged.seal();
        return staged;
    }

    private void put(Location file, String text) {
        stage(file, text.getBytes(UTF_8), attributes(0644, List.of(), false)).publish(file, false);
    }

    private String read(Location file, long offset) throws IOException {
        try (InputStream content = store.open(file, offset)) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }

    private List<String> names(Location folder) {
        List<String> names = new ArrayList<>();
        store.list(folder, entry -> names.add(entry.location().name()), (location, failure) -> {
            throw failure;
        });
        return names;
    }

    private static void assertFails(Fault fault, String name, Runnable call) {
        assertThatThrownBy(call::run)
                .hasMessageContaining(name)
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.fault()).isEqualTo(fault));
    }
}
