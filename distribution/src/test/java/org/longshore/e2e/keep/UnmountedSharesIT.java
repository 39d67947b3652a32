package org.longshore.e2e.keep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.keep.Keeping.MIRROR;
import static org.longshore.e2e.keep.Keeping.SITE;
import static org.longshore.e2e.keep.Keeping.feed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Feed;

/** A mirror does not take a bare mount point for a share whose files were deleted. */
class UnmountedSharesIT {
    @Test
    void aShareBelowTheRootHoldsItsDeletesUntilItIsBack() throws IOException {
        Feed feed = feed(MIRROR);
        write(feed, "local/", 30);
        write(feed, "share/deep/", 20);
        feed.sync("added=50");
        Path share = feed.source().resolve("share");

        Path away = Files.move(share, SITE.path("unmounted-" + feed.task()));
        Files.createDirectory(share);

        assertFails(feed.run("sync"), 3, "20 deletes", share.toString(), "unmounted");
        feed.sync("held=20", "deleted=0");

        Files.delete(share);
        Files.move(away, share);
        feed.sync("held=0", "unchanged=50");
    }

    @Test
    @Tag("full")
    void aSmallRootHoldsItsDeletesThoughAProducerWritesIntoTheBareFolder() throws IOException {
        Feed feed = feed(MIRROR);
        write(feed, "old", 3);
        feed.sync("added=3");

        Files.move(feed.source(), SITE.path("unmounted-" + feed.task()));
        feed.write("new", "1");

        feed.sync("added=1", "held=3", "deleted=0");
        feed.sync("held=3", "deleted=0");
        Feed.assertCounts(feed.fetch("Synchronize", "AllowDeletes=true"), "deleted=3");
        feed.write("newer", "2");
        Files.delete(feed.source().resolve("new"));
        feed.sync("deleted=1");
    }

    @Test
    @Tag("full")
    void aFolderThatIsRemovedEmptiedOrSwappedForANewerCopyIsNoUnmount() throws IOException {
        Feed feed = feed(MIRROR);
        write(feed, "stays/", 20);
        for (String folder : List.of("removed/", "emptied/", "swapped/")) {
            write(feed, folder, 4);
        }
        feed.sync("added=32");

        FileUtils.deleteDirectory(feed.source().resolve("removed").toFile());
        FileUtils.cleanDirectory(feed.source().resolve("emptied").toFile());
        Files.move(feed.source().resolve("swapped"), SITE.path("earlier-" + feed.task()));
        write(feed, "swapped/", 3);

        feed.sync("deleted=9", "held=0");
    }

    @Test
    @Tag("full")
    void aRenamedFolderDoesNotTripTheGuard() throws IOException {
        Feed feed = feed(MIRROR);
        write(feed, "old/", 20);
        feed.sync("added=20");

        Files.move(feed.source().resolve("old"), feed.source().resolve("new"));

        feed.sync("added=20", "renamed=20", "held=0");
        feed.assertMirrored();
    }

    @Test
    @Tag("full")
    void aRealMountThatGoesWithItsMountPointHoldsItsDeletes() throws Exception {
        Feed feed = feed(MIRROR);
        write(feed, "local/", 3);
        Path share = Files.createDirectory(feed.source().resolve("auto"));
        assumeTrue(succeeds("mount", "-t", "tmpfs", "none", share.toString()), "this user cannot mount");
        try {
            write(feed, "auto/", 2);
            feed.sync("added=5");
        } finally {
            assertThat(succeeds("umount", "--lazy", share.toString())).isTrue();
        }
        feed.sync("held=2", "deleted=0");

        Files.delete(share);

        feed.sync("held=2", "deleted=0");
    }

    private static boolean succeeds(String... command) {
        return SITE.start(new ProcessBuilder(command)).awaitExit().exitCode() == 0;
    }

    private static void write(Feed feed, String prefix, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            feed.write(prefix + i, prefix + i);
        }
    }
}
