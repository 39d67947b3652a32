package org.longshore.e2e.keep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertExplains;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;
import static org.longshore.e2e.keep.Keeping.ARCHIVE;
import static org.longshore.e2e.keep.Keeping.CONSUMING;
import static org.longshore.e2e.keep.Keeping.GZIP;
import static org.longshore.e2e.keep.Keeping.PACKED;
import static org.longshore.e2e.keep.Keeping.SHARED;
import static org.longshore.e2e.keep.Keeping.area;
import static org.longshore.e2e.keep.Keeping.chmod;
import static org.longshore.e2e.keep.Keeping.feed;
import static org.longshore.e2e.keep.Keeping.mode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Pair;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;

/** What is private at the source is private at the target. */
class ModesIT {
    @Test
    void theRootsModeCountsUnlessTheTargetForcesAnother() throws IOException {
        Feed plain = feed(ARCHIVE);
        Feed shared = feed(SHARED);
        for (Feed feed : List.of(plain, shared)) {
            chmod(feed.write("sub/file", "1"), "rw-r--r--");
            chmod(feed.source(), "rwx------");
            feed.sync("added=1");
            feed.verify("verified=1");
        }

        assertThat(mode(plain.landing(), "sub/file")).isEqualTo(0600);
        assertThat(mode(shared.landing(), "sub/file")).isEqualTo(0644);
        assertExplains(plain.why("sub/file").text("//line"), "ForcePermissions");
    }

    @Test
    void soDoesAFolderAboveTheRootOrAboveAnInsertedFile() throws IOException {
        try (Site site = new Site()) {
            HdfsFolder landing = Shared.hdfs().newFolder();
            Path file = site.write("home/docs/synced", "1");
            chmod(file, "rw-r--r--");
            chmod(site.path("home"), "rwx------");
            Path root = Files.createSymbolicLink(site.path("link"), file.getParent());

            site.filesystem(root, Shared.hadoop(), landing).sync();
            assertSucceeds(Shared.hadoop().run("insert", file, landing.uri("inserted")));

            assertThat(List.of(mode(landing, "synced"), mode(landing, "inserted")))
                    .containsOnly(0600);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {ARCHIVE, GZIP, PACKED})
    void aChmodIsPassedOnToTheCopyAndItsVersionsWithoutSendingTheFile(String settings) throws IOException {
        Feed feed = feed(settings);
        Path file = feed.write("file", "old");
        chmod(file, "rw-r--r--");
        feed.sync("added=1");
        feed.write("file", "new");
        feed.sync("updated=1");
        assertThat(modesIn(feed.landing())).containsOnly(0644);
        assertThat(modesIn(area(feed, "versions"))).containsOnly(0644);

        chmod(file, "rw-------");

        assertExplains(feed.verify("altered=1").text("//altered/@message"), "644", "600");
        feed.sync("unchanged=1", "bytes=0", "narrowed=1");
        assertThat(modesIn(feed.landing())).containsOnly(0600);
        assertThat(modesIn(area(feed, "versions"))).containsOnly(0600);
        feed.verify("verified=1");
    }

    @Test
    void aChmodOfAFolderIsPassedOnAndOneAtTheTargetIsRepaired() throws IOException {
        Feed feed = feed(ARCHIVE);
        chmod(feed.write("sub/file", "1"), "rw-r--r--");
        feed.sync("added=1");
        long inode = feed.inode("sub/file");

        chmod(feed.source().resolve("sub"), "rwxr-x---");
        feed.sync("unchanged=1");
        assertThat(mode(feed.landing(), "sub/file")).isEqualTo(0640);

        Shared.hdfs().client().setPermission(feed.landing().file("sub/file"), new FsPermission((short) 0666));
        Feed.assertCounts(feed.fetch("Verify", "Repair=true"), "altered=1", "repaired=1");

        assertThat(mode(feed.landing(), "sub/file")).isEqualTo(0640);
        assertThat(feed.inode("sub/file")).isEqualTo(inode);
    }

    @ParameterizedTest
    @ValueSource(strings = {ARCHIVE, CONSUMING})
    void aFolderThatIsClosedClosesTheCopiesOfTheFilesThatHaveLeftIt(String settings) throws IOException {
        Feed feed = feed(settings);
        Path file = feed.write("sub/deep/left", "1");
        chmod(file, "rw-r--r--");
        feed.sync("added=1");
        FileUtils.deleteDirectory(file.getParent().toFile());
        feed.sync();

        chmod(feed.source().resolve("sub"), "rwx------");

        feed.verify("altered=1");
        feed.sync("narrowed=1");
        assertThat(mode(feed.landing(), "sub/deep/left")).isEqualTo(0600);
        feed.verify("verified=1");
    }

    @Test
    void aCollectedFileIsNoWiderThanItsFolderAllows() throws IOException {
        Path file = Pair.SITE.write("open/closed/file", "1");
        chmod(file, "rw-r--r--");
        chmod(file.getParent(), "rwx------");

        Pair.fetch(
                        Pair.DISK,
                        "Collect",
                        "Identifiers=" + Pair.id("Open", file.toString()),
                        "Destination=collected/closed")
                .assertHas("//@collected", "1");

        try (Stream<Path> copies = Files.list(Pair.SITE.path("collected/closed"))) {
            assertThat(copies)
                    .hasSize(2)
                    .allSatisfy(copy -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)))
                            .isEqualTo("rw-------"));
        }
    }

    @Test
    void aWiderCopyThatIsAdoptedIsNarrowed() throws IOException {
        Feed feed = feed(ARCHIVE);
        feed.landing().write("file", "same");
        chmod(feed.write("file", "same"), "rw-------");

        feed.sync("adopted=1");

        assertThat(mode(feed.landing(), "file")).isEqualTo(0600);
    }

    private static List<Integer> modesIn(HdfsFolder folder) throws IOException {
        List<Integer> modes = new ArrayList<>();
        for (String name : folder.names()) {
            modes.add(mode(folder, name));
        }
        return modes;
    }
}
