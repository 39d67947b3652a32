package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.spi.Changes;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.spi.Namespace;

/** The operating system watches a folder, not its name. These put another folder under the name. */
class DiskChangesTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    private Path folder;

    private Changes changes;

    @AfterEach
    void stopWatching() {
        changes.close();
    }

    @Test
    void aRootThatIsMovedAwayAndMadeAgain() throws IOException {
        Path root = watch(folder("root"));

        Files.move(root, folder.resolve("old"));
        folder("root/sub");

        awaitNews(root);
        assertWatched(root.resolve("sub"));
    }

    @Test
    void aRootThatIsRemovedAndMadeAgain() throws IOException {
        Path root = watch(folder("root"));

        PathUtils.deleteDirectory(root);
        folder("root");

        awaitNews(root);
        assertWatched(root);
    }

    @Test
    void aRootThatIsALinkAndIsPointedElsewhere() throws IOException {
        Path root = watch(Files.createSymbolicLink(folder.resolve("current"), folder("monday")));

        Files.delete(root);
        Files.createSymbolicLink(root, folder("tuesday"));

        awaitNews(root);
        Files.writeString(folder.resolve("monday/late"), "");
        assertThat(assertWatched(root)).doesNotContain(LocalFiles.location(root.resolve("late")));
    }

    @Test
    void twoRootsThatAreOneFolder() throws IOException {
        Path real = folder("real");
        Path link = Files.createSymbolicLink(folder.resolve("link"), real);
        watch(real, link);

        assertWatched(real);
        assertWatched(link);
    }

    @Test
    void subfoldersThatAreSwapped() throws IOException {
        Path a = folder("root/a/deep").getParent();
        Path b = folder("root/b/deep").getParent();
        watch(a.getParent());

        Files.move(a, a.resolveSibling("aside"));
        Files.move(b, a);
        Files.move(a.resolveSibling("aside"), b);

        awaitNews(b);
        assertWatched(a.resolve("deep"));
        assertWatched(b.resolve("deep"));
    }

    @Test
    void aSubfolderThatLeavesALinkInItsPlaceIsNoLongerWatched() throws IOException {
        Path sub = folder("root/sub/deep").getParent();
        watch(sub.getParent());

        Path moved = Files.move(sub, folder.resolve("outside"));
        Files.createSymbolicLink(sub, moved);
        awaitNews(sub);
        Files.writeString(moved.resolve("deep/a"), "");

        assertThat(assertWatched(sub.getParent())).doesNotContain(LocalFiles.location(sub.resolve("deep/a")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"root", "root/sub/share"})
    void aMountAndAnUnmount(String name) throws Exception {
        Path point = folder(name);
        watch(folder.resolve("root"));

        assumeTrue(succeeds("mount", "-t", "tmpfs", "tmpfs", point.toString()), "only root can mount");
        try {
            awaitNews(point);
            assertWatched(point);
        } finally {
            assertThat(succeeds("umount", "-l", point.toString())).isTrue();
        }

        awaitNews(point);
        assertWatched(point);
    }

    private static boolean succeeds(String... command) throws InterruptedException {
        try {
            return new ProcessBuilder(command).start().waitFor() == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }

    private Path folder(String name) throws IOException {
        return Files.createDirectories(folder.resolve(name));
    }

    private Path watch(Path... roots) {
        List<Location> locations = Stream.of(roots).map(LocalFiles::location).toList();
        changes = new DiskStore(new Namespace("", locations, false), false).watch(any -> true);
        awaitNews(roots[0]);
        return roots[0];
    }

    private List<Location> assertWatched(Path watched) throws IOException {
        return awaitNews(Files.writeString(watched.resolve(UUID.randomUUID().toString()), ""));
    }

    /** Returns all the news up to then. */
    private List<Location> awaitNews(Path path) {
        List<Location> news = new ArrayList<>();
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!news.contains(LocalFiles.location(path)) && Instant.now().isBefore(deadline)) {
            news.addAll(changes.next(Duration.ofMillis(20)));
        }
        assertThat(news).contains(LocalFiles.location(path));
        return news;
    }
}
