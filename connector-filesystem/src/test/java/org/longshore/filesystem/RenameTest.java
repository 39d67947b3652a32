package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.ObjectArrays;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.feature.unpack.Archives;
import org.longshore.spi.Failure;
import org.longshore.wire.Count;
import org.longshore.wire.Finding;
import org.longshore.wire.Report;

/** A rename at the source moves the copy, and sends no bytes. */
class RenameTest {
    private TwoFolders folders;
    private final List<String> calls = new CopyOnWriteArrayList<>();

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        // In a private folder, every copy would be private.
        if (OS.LINUX.isCurrentOs()) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        folders = new TwoFolders(folder);
        folders.beforeCall = calls::add;
    }

    @AfterEach
    void close() {
        folders.close();
    }

    /** Lands the files, each with its own name as its content, and lets the time pass in which a run would read them again. */
    private void land(String... names) throws IOException {
        for (String name : names) {
            folders.write(name, name);
        }
        folders.waits.add(Duration.ofMinutes(2));
        folders.sync();
        calls.clear();
        folders.reads.clear();
    }

    private void rename(String from, String to) throws IOException {
        Files.createDirectories(folders.in.resolve(to).getParent());
        Files.move(folders.in.resolve(from), folders.in.resolve(to));
    }

    private static void assertMoved(Report report, int files) {
        assertThat(Stream.of(Count.ADDED, Count.RENAMED, Count.BYTES, Count.HELD, Count.ARCHIVED, Count.ERRORS)
                        .map(report::total))
                .containsExactly((long) files, (long) files, 0L, 0L, 0L, 0L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"IngestEnableDeletes=False", "IngestEnableDeletes=True"})
    void aRenamedFolderIsNeitherReadNorSent(String kind) throws IOException {
        folders.configure(kind);
        land(IntStream.range(0, 20).mapToObj(i -> "old/" + i % 2 + "/" + i).toArray(String[]::new));
        Map<String, String> before = folders.landed();
        Instant earlier = Instant.now().plusSeconds(120);
        rename("old", "new");
        folders.waits.add(Duration.ofSeconds(1));

        assertMoved(folders.dryRun(), 20);
        assertThat(folders.landed()).isEqualTo(before);
        assertMoved(folders.sync(), 20);

        assertThat(calls).doesNotContain("insert", "delete");
        assertThat(folders.reads).isEmpty();
        assertThat(folders.landed()).isEqualTo(TwoFolders.filesIn(folders.in));
        assertThat(folders.why("old/0/0")).contains("was renamed to", "new/0/0");
        assertThat(folders.why("new/0/0")).contains("landed");
        assertThat(folders.historyEvents()).filteredOn("renamed"::equals).hasSize(20);
        assertThat(folders.restore(earlier)).isEqualTo(before);
        assertThat(folders.restore(null)).isEqualTo(folders.landed());
        Report verified = folders.verify(false);
        assertThat(Stream.of(Count.VERIFIED, Count.MISSING, Count.EXTRA).map(verified::total))
                .containsExactly(20L, 0L, 0L);
        assertThat(folders.sync().total(Count.UNCHANGED)).isEqualTo(20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"IngestEnableDeletes=False", "IngestEnableDeletes=True"})
    void aDryRunListsAMoveAsOneChange(String kind) throws IOException {
        folders.configure(kind);
        land("old/a");
        rename("old", "new");

        assertThat(folders.dryRun().result().findings(Finding.Planned.class))
                .singleElement()
                .satisfies(plan -> {
                    assertThat(plan.change()).isEqualTo(Count.RENAMED);
                    assertThat(plan.from()).endsWith("old/a");
                    assertThat(plan.reference()).endsWith("new/a");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"IngestEnableDeletes=False", "IngestEnableDeletes=True"})
    void noMoveIsClaimedForAFileThatIsSentAgain(String kind) throws IOException {
        folders.configure(kind);
        land("y2025/f", "cur/f");
        rename("y2025", "y2024");
        rename("cur", "y2025");

        assertThat(folders.dryRun().result().findings(Finding.Planned.class))
                .extracting(Finding.Planned::change)
                .doesNotContain(Count.RENAMED);
        assertThat(folders.sync().total(Count.BYTES)).isEqualTo(12);
        assertThat(folders.why("cur/f")).contains("was renamed to", "y2025/f").endsWith("and landed under that name.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"IngestEnableDeletes=False", "IngestEnableDeletes=True"})
    void whyFollowsAFileThroughAllItsRenames(String kind) throws IOException {
        folders.configure(kind);
        land("a/f");
        for (String[] step : new String[][] {{"a", "b"}, {"b", "c"}, {"c", "b"}, {"b", "d"}}) {
            rename(step[0], step[1]);
            folders.sync();
        }

        assertThat(folders.why("a/f")).endsWith("was renamed to " + folders.in + "/d/f, and landed under that name.");
    }

    @Test
    void whyNamesTheFolderThatNarrowsAMode() throws IOException {
        folders.write("closed/open/f", "text");
        for (Path folder : List.of(folders.in.getParent(), folders.in, folders.in.resolve("closed/open"))) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        Files.setPosixFilePermissions(folders.in.resolve("closed"), PosixFilePermissions.fromString("rwx------"));
        Files.setPosixFilePermissions(
                folders.in.resolve("closed/open/f"), PosixFilePermissions.fromString("rw-r--r--"));
        folders.sync();

        assertThat(folders.why("closed/open/f"))
                .contains("because the folder " + folders.in + "/closed shuts others out");
    }

    @Test
    void aRenamedFileIsReadButNotSent() throws IOException {
        land("a");
        rename("a", "b");

        assertMoved(folders.sync(), 1);
        assertThat(folders.reads).containsExactly("b");
        assertThat(folders.landed()).isEqualTo(Map.of("b", "a"));
    }

    @Test
    void anEditThatHidesBehindARenameIsSent() throws IOException {
        land("old/a");
        FileTime modified = Files.getLastModifiedTime(folders.in.resolve("old/a"));
        folders.write("old/a", "other");
        Files.setLastModifiedTime(folders.in.resolve("old/a"), modified);
        rename("old", "new");

        folders.sync();
        assertThat(folders.landed()).isEqualTo(Map.of("old/a", "old/a", "new/a", "other"));
    }

    @Test
    void anotherProgramsFileIsNeitherMovedNorReplaced() throws IOException {
        land("old/a", "old/b");
        Files.writeString(folders.out.resolve("old/a"), "their");
        Files.setLastModifiedTime(folders.out.resolve("old/a"), FileTime.fromMillis(1000));
        Files.writeString(Files.createDirectory(folders.out.resolve("new")).resolve("b"), "their");
        rename("old", "new");

        folders.sync();
        assertThat(folders.landed())
                .isEqualTo(Map.of("old/a", "their", "new/a", "old/a", "old/b", "old/b", "new/b", "their"));
        assertThat(folders.verify(false).total(Count.VERIFIED)).isEqualTo(2);
    }

    @Test
    void aCopyThatIsLostIsSentUnderItsNewName() throws IOException {
        land("a");
        Files.delete(folders.out.resolve("a"));
        rename("a", "b");

        Report report = folders.sync();
        assertThat(Stream.of(Count.RENAMED, Count.ERRORS).map(report::total)).containsExactly(1L, 0L);
        assertThat(folders.landed()).isEqualTo(Map.of("b", "a"));
    }

    @Test
    void aMoveWhoseAnswerIsLostIsAskedForAgain() throws IOException {
        land("a");
        rename("a", "b");
        folders.afterCall = method -> {
            if (method.equals("move") && Collections.frequency(calls, "move") == 1) {
                throw Failure.unavailable("timed out");
            }
        };

        assertMoved(folders.sync(), 1);
        assertThat(calls).doesNotContain("insert");
    }

    private static String[] names(String folder, int count) {
        return IntStream.range(0, count).mapToObj(i -> folder + "/" + i).toArray(String[]::new);
    }

    @ParameterizedTest
    @CsvSource({"12, 0", "13, 13"})
    void renamedFilesStillCountAmongThoseThatTheGuardWeighsALossAgainst(int lost, long held) throws IOException {
        folders.configure("IngestEnableDeletes=True");
        land(ObjectArrays.concat(names("old", 12), names("lost", lost), String.class));
        rename("old", "new");
        MoreFiles.deleteRecursively(folders.in.resolve("lost"), RecursiveDeleteOption.ALLOW_INSECURE);
        // These were not there before, so they outweigh nothing.
        for (String name : names("more", 5)) {
            folders.write(name, name);
        }

        assertThat(folders.dryRun().total(Count.HELD)).isEqualTo(held);
        assertThat(folders.sync().total(Count.HELD)).isEqualTo(held);
    }

    @Test
    void filesThatAreMovedToAnotherRootCountAmongThoseThatTheirRootHad() throws IOException {
        folders.roots = "in/a,in/b";
        folders.configure("IngestEnableDeletes=True");
        folders.write("a/stays", "");
        folders.write("b/stays", "");
        land(ObjectArrays.concat(names("a/old", 12), names("a/lost", 12), String.class));
        rename("a/old", "b/new");
        MoreFiles.deleteRecursively(folders.in.resolve("a/lost"), RecursiveDeleteOption.ALLOW_INSECURE);

        Report report = folders.sync();
        assertThat(report.total(Count.RENAMED)).isEqualTo(12);
        assertThat(report.total(Count.HELD)).isZero();
    }

    @Test
    void aFolderThatIsMadeAnewAroundRenamedFilesIsNotTakenForAnUnmountedShare() throws IOException {
        folders.configure("IngestEnableDeletes=True");
        land("d/old/a", "d/old/b", "d/lost");
        rename("d", "aside");
        rename("aside/old", "d/new");
        Files.delete(folders.in.resolve("aside/lost"));

        assertThat(folders.sync().total(Count.HELD)).isZero();
        assertThat(folders.landed()).containsOnlyKeys("d/new/a", "d/new/b");
    }

    @ParameterizedTest
    @CsvSource({
        "True, false, b",
        "True, true, b",
        "True, false, c",
        "True, true, c",
        "True, false, a",
        "True, true, a",
        "False, false, c",
        "False, true, c",
        "False, true, a"
    })
    void aFolderMayBeRenamedOnceMoreAfterACrashAmidItsMoves(String mirror, boolean wereMoved, String lastName)
            throws IOException {
        folders.configure("IngestEnableDeletes=" + mirror);
        land(names("a", 20));
        rename("a", "b");
        Consumer<String> crash = method -> {
            if (method.equals("move")) {
                throw new IllegalStateException("killed");
            }
        };
        folders.beforeCall = wereMoved ? method -> {} : crash;
        folders.afterCall = crash;
        assertThatThrownBy(folders::sync).hasStackTraceContaining("killed");
        folders.beforeCall = calls::add;
        folders.afterCall = method -> {};
        rename("b", lastName);

        Report report = folders.sync();

        assertThat(Stream.of(Count.BYTES, Count.HELD, Count.ARCHIVED, Count.ERRORS)
                        .map(report::total))
                .containsOnly(0L);
        assertThat(folders.landed()).isEqualTo(TwoFolders.filesIn(folders.in));
        assertThat(folders.restore(null)).isEqualTo(folders.landed());
        assertThat(folders.why("a/0")).contains(lastName + "/0", "landed");
        assertThat(folders.sync().total(Count.UNCHANGED)).isEqualTo(20);
    }

    @Test
    void aTargetThatRefusesToMoveIsSentTheFile() throws IOException {
        land("a");
        rename("a", "b");
        folders.beforeCall = method -> {
            if (method.equals("move")) {
                throw Failure.denied("this client may not Move");
            }
        };

        Report report = folders.sync();
        assertThat(Stream.of(Count.RENAMED, Count.BYTES, Count.ERRORS).map(report::total))
                .containsExactly(1L, 1L, 0L);
        assertThat(folders.landed()).isEqualTo(Map.of("b", "a"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aDryRunSaysThatAnArchiveLosesTheOldCopyOfAFileThatIsSentAgain() throws IOException {
        folders.write("a", "a");
        Files.setPosixFilePermissions(folders.in.resolve("a"), PosixFilePermissions.fromString("r--------"));
        land();
        rename("a", "b");
        Files.setPosixFilePermissions(folders.in.resolve("b"), PosixFilePermissions.fromString("rw-------"));

        assertThat(folders.dryRun().result().findings(Finding.Planned.class))
                .extracting(Finding.Planned::change)
                .containsExactly(Count.ADDED, Count.DELETED);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theCopyHasTheModeThatItWouldLandWith() throws IOException {
        land("open/a", "closed/b");
        Files.setPosixFilePermissions(folders.in.resolve("closed"), PosixFilePermissions.fromString("rwx------"));
        folders.sync();
        String open = modeOf("open/a");
        rename("open/a", "closed/a");
        rename("closed/b", "open/b");

        folders.sync();
        assertThat(modeOf("closed/a")).isEqualTo("rw-------");
        assertThat(modeOf("open/b")).isEqualTo(open);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    @EnabledOnOs(OS.LINUX)
    void theVersionsOfAFormerNameLoseWhatTheFileLoses(int syncs) throws IOException {
        land("a");
        String open = modeOf("a");
        assumeTrue(!open.equals("rw-------"), "every file is private here");
        Instant first = Instant.now().plus(Duration.ofMinutes(3));
        folders.waits.add(Duration.ofMinutes(2));
        folders.write("a", "edited");
        folders.sync();
        rename("a", "b");
        if (syncs > 2) {
            folders.sync();
        }
        rename("b", "c");
        if (syncs > 1) {
            folders.sync();
            folders.write("a", "another file");
            folders.sync();
        }
        Files.setPosixFilePermissions(folders.in.resolve("c"), PosixFilePermissions.fromString("rw-------"));

        assertThat(folders.sync().total(Count.ERRORS)).isZero();
        Path restored = folders.restoreToFolder(first).resolve("a");
        assertThat(restored).hasContent("a");
        assertThat(Files.getPosixFilePermissions(restored)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        if (syncs > 1) {
            assertThat(modeOf("a")).isEqualTo(open);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @EnabledOnOs(OS.LINUX)
    void aCopyThatGetsTheInodeOfADeletedFileIsNoRename(boolean aRunComesBetween) throws IOException {
        Path old = folders.in.resolve("monday");
        FileTime modified = FileTime.fromMillis(1_000_000);
        Files.setLastModifiedTime(Files.writeString(old, "same"), modified);
        folders.sync();
        Object inode = Files.getAttribute(old, "unix:ino");
        assumeTrue(aRunComesBetween || !Files.getAttribute(old, "creationTime").equals(modified), "no birth times");
        // It waits outside the root, so that no file which a run creates gets its inode.
        Path aside = Files.move(old, folders.in.resolveSibling("aside"));
        if (aRunComesBetween) {
            folders.sync();
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
        Files.delete(aside);
        Path copy = null;
        for (int i = 0; i < 1000 && copy == null; i++) {
            Path next = Files.writeString(folders.in.resolveSibling("next-" + i), "same");
            copy = Files.getAttribute(next, "unix:ino").equals(inode) ? next : null;
        }
        assumeTrue(copy != null, "this file system has not used the inode again");
        Files.move(Files.setLastModifiedTime(copy, modified), folders.in.resolve("tuesday"));

        assertThat(folders.sync().total(Count.RENAMED)).isZero();
        assertThat(folders.landed()).containsOnlyKeys("monday", "tuesday");
    }

    @Test
    void aCopyThatIsKnownToBeDamagedIsNotMoved() throws IOException {
        land("old/a");
        Path copy = folders.out.resolve("old/a");
        FileTime modified = Files.getLastModifiedTime(copy);
        Files.setLastModifiedTime(Files.writeString(copy, "wrong"), modified);
        assertThat(folders.verify(false).total(Count.ALTERED)).isEqualTo(1);
        rename("old", "new");

        folders.sync();
        assertThat(folders.landed()).containsEntry("new/a", "old/a");
    }

    @ParameterizedTest
    @CsvSource({"False, true", "True, true", "True, false"})
    @EnabledOnOs(OS.LINUX)
    void aTargetThatIgnoresCaseKeepsItsOnlyCopy(String mirror, boolean isRenamed) throws IOException {
        folders.configure("IngestEnableDeletes=" + mirror);
        land("Ab/1", "stays");
        for (String spelling : List.of("ab", "aB", "AB")) {
            Files.createSymbolicLink(folders.out.resolve(spelling), Path.of("Ab"));
        }
        rename("Ab", isRenamed ? "ab" : "../away");
        if (!isRenamed) {
            folders.write("ab/1", "Ab/1");
        }

        assertThat(folders.sync().total(Count.ERRORS)).isZero();
        assertThat(folders.landed()).containsEntry("Ab/1", "Ab/1");
        assertThat(folders.sync().total(Count.UNCHANGED)).isEqualTo(2);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void twoSpellingsThatLeaveTogetherKeepNoCopy() throws IOException {
        folders.configure("IngestEnableDeletes=True");
        folders.write("1a", "same");
        folders.write("1A", "same");
        land("stays");
        Files.delete(folders.in.resolve("1a"));
        Files.delete(folders.in.resolve("1A"));

        folders.sync();
        assertThat(folders.landed()).containsOnlyKeys("stays");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aTargetThatHeedsCaseLosesTheCopyOfTheOtherSpelling() throws IOException {
        folders.configure("IngestEnableDeletes=True");
        land("Ab/1", "stays");
        rename("Ab", "../away");
        folders.write("ab/1", "Ab/1");

        folders.sync();
        assertThat(folders.landed()).containsOnlyKeys("ab/1", "stays");
    }

    private String modeOf(String copy) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(folders.out.resolve(copy)));
    }

    @Test
    void aRenamedFileIsNoDuplicateOfItself() throws IOException {
        folders.configure("SkipDuplicates=True");
        land("a");
        rename("a", "b");

        assertMoved(folders.sync(), 1);
        folders.write("c", "a");
        folders.sync();
        assertThat(folders.landed()).isEqualTo(Map.of("b", "a"));
    }

    @Test
    void theMembersOfARenamedArchiveAreMoved() throws IOException {
        folders.configure("Unpack=True");
        Files.write(folders.in.resolve("old.zip"), Archives.zip("a", "one", "b", "one"));
        land();
        rename("old.zip", "new.zip");

        assertMoved(folders.sync(), 2);
        assertThat(folders.landed()).isEqualTo(Map.of("new.zip/a", "one", "new.zip/b", "one"));
    }

    @Test
    void aCopyStaysUnderANameThatABundleNowFills() throws IOException {
        folders.configure("Unpack=True");
        land("c");
        rename("c", "b");
        Files.write(folders.in.resolve("c.gz"), Archives.gzip("newer"));

        assertThat(folders.sync().total(Count.RENAMED)).isZero();
        assertThat(folders.landed()).isEqualTo(Map.of("b", "c", "c", "newer"));
    }

    @Test
    void theNewFolderGetsItsMarker() throws IOException {
        folders.configure("SuccessMarker=_SUCCESS");
        land("old/a");
        rename("old", "new");

        assertMoved(folders.sync(), 1);
        assertThat(folders.landed()).containsKeys("new/a", "new/_SUCCESS").doesNotContainKey("old/a");
    }
}
