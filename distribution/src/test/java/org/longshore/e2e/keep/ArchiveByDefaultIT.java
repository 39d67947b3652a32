package org.longshore.e2e.keep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.harness.Outcomes.assertExplains;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;
import static org.longshore.e2e.keep.Keeping.ARCHIVE;
import static org.longshore.e2e.keep.Keeping.FEEDS;
import static org.longshore.e2e.keep.Keeping.SITE;
import static org.longshore.e2e.keep.Keeping.feed;
import static org.longshore.e2e.keep.Keeping.kept;
import static org.longshore.e2e.keep.Keeping.now;
import static org.longshore.e2e.keep.Keeping.restore;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.Meanwhile;
import org.longshore.e2e.harness.Pair;
import org.longshore.e2e.harness.Proxy;
import org.longshore.e2e.harness.Reply;
import org.longshore.e2e.harness.Shared;

/** What becomes of a copy when its file leaves the source, or gets another name. */
class ArchiveByDefaultIT {
    @Test
    void aNightlyCleanUpDeletesNothingAndAllComesBack() throws IOException {
        Feed feed = feed(ARCHIVE);
        feed.write("a.csv", "1");
        feed.write("day/b.csv", "2");
        feed.sync("added=2");
        FileUtils.cleanDirectory(feed.source().toFile());

        assertThat(assertSucceeds(feed.run("sync")).stdout()).contains("0 deleted", "2 left the source");

        feed.sync("archived=0", "deleted=0", "held=0");
        feed.verify("verified=2");
        feed.why("a.csv").assertHas("//@status", "archived");
        assertThat(restore(feed, "")).containsOnly(entry("a.csv", "1"), entry("day/b.csv", "2"));
    }

    @Test
    void verifyMissesALostCopyUntilItIsToldToForgetIt() throws IOException {
        Feed feed = feed(ARCHIVE);
        List<Path> files = List.of(feed.write("lost", "1"), feed.write("altered", "2"), feed.write("intact", "3"));
        feed.sync("added=3");
        for (Path file : files) {
            Files.delete(file);
        }
        Shared.hdfs().client().delete(feed.landing().file("lost"), false);
        feed.landing().write("altered", "x");

        feed.verify("verified=1", "missing=1", "altered=1");
        feed.sync("archived=3");
        feed.verify("verified=1", "missing=1", "altered=1");

        Shared.hdfs().client().delete(feed.landing().file("altered"), false);
        Feed.assertCounts(feed.fetch("Verify", "Forget=true"), "verified=1", "forgotten=2");
        feed.verify("verified=1");
    }

    @Test
    void aShareThatComesBackSendsNothing() throws IOException {
        Feed feed = feed(ARCHIVE);
        feed.write("share/file", "1");
        feed.sync("added=1");
        Path away = Files.move(feed.source().resolve("share"), SITE.path("away-" + feed.task()));
        feed.sync("archived=1");

        Files.move(away, feed.source().resolve("share"));

        feed.sync("unchanged=1", "added=0", "updated=0");
        feed.why("share/file").assertHas("//@status", "landed");
    }

    @Test
    void aRenameLeavesNoDoubleAndBothNamesCanBeRestoredInTheirTime() throws IOException {
        Feed feed = feed(ARCHIVE);
        feed.write("old/file", "1");
        feed.sync("added=1");
        String before = now();

        Files.move(feed.source().resolve("old"), feed.source().resolve("new"));

        Feed.assertCounts(feed.fetch("Synchronize", "DryRun=true"), "added=1", "renamed=1", "archived=0");
        feed.sync("added=1", "renamed=1", "deleted=0", "archived=0", "bytes=0");
        feed.assertMirrored();
        feed.why("old/file").assertHas("//@status", "renamed");
        assertThat(feed.owner().connector().run("history", feed.source()).stdout())
                .contains("old/file is now " + feed.source() + "/new/file (was at ");
        assertThat(restore(feed, "", "--at", before)).containsOnly(entry("old/file", "1"));
        assertThat(restore(feed, "")).containsOnly(entry("new/file", "1"));
        assertThat(restore(feed, "old")).containsOnly(entry("file", "1"));
    }

    @Test
    void equalContentOrAnOldSecondLinkIsNoRename() throws IOException {
        Feed feed = feed(ARCHIVE);
        Path copied = feed.write("copied", "same");
        Path linked = feed.write("linked", "other");
        Files.createLink(feed.source().resolve("link"), linked);
        feed.sync("added=3");

        Files.copy(copied, feed.source().resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.delete(copied);
        Files.delete(linked);

        feed.sync("added=1", "renamed=0", "archived=2");
        assertThat(feed.landing().names()).containsOnly("copied", "copy", "linked", "link");
    }

    @Test
    void twoLinksThatBothLeaveAreNotEachOthersRename() throws IOException {
        Feed feed = feed(ARCHIVE);
        feed.write("first", "1");
        feed.sync("added=1");
        Path x = feed.write("x", "twin");
        Path y = Files.createLink(feed.source().resolve("y"), x);
        // A run of named files passes on no renames, like one that is cut off.
        Feed.assertCounts(
                feed.fetch(
                        "Synchronize",
                        "Identifiers=" + Pair.id(feed.task(), x.toString()) + "," + Pair.id(feed.task(), y.toString())),
                "added=2");
        Files.delete(x);
        Files.delete(y);

        feed.sync("archived=2", "renamed=0");

        assertThat(feed.landing().names()).containsOnly("first", "x", "y");
    }

    @Test
    @Tag("full")
    void aFileWhoseReceiptWasLostAndThatThenLeavesIsVerifiedAndRestored() throws Exception {
        Feed feed = feed(ARCHIVE);
        Path file = feed.write("file", "only");
        Proxy.Trap receipt = FEEDS.proxy().holdAfter(Proxy.Direction.ANSWER, 0);
        Meanwhile<Reply> sync = new Meanwhile<>(() -> feed.fetch("Synchronize"));
        receipt.awaitSprung();
        FEEDS.connector().kill();
        receipt.cut();
        sync.awaitEnd();
        Files.delete(file);
        FEEDS.connector().serve();

        feed.sync("archived=1");

        feed.verify("verified=1");
        assertThat(restore(feed, "")).containsOnly(entry("file", "only"));
    }

    @Test
    void aRenameThatLandsOnlyInALaterRunStillLeavesNoDouble() throws IOException {
        Feed feed = feed(ARCHIVE);
        Path file = feed.write("old", "1");
        feed.sync("added=1");
        feed.landing().write("new", "in the way");
        Files.move(file, file.resolveSibling("new"));
        feed.sync("errors=1", "archived=1");

        Shared.hdfs().client().delete(feed.landing().file("new"), false);

        feed.sync("added=1", "renamed=1");
        feed.assertMirrored();
    }

    @Test
    void aFolderMayTakeAFilesPlaceAndBack() throws IOException {
        Feed feed = feed(ARCHIVE);
        Path file = feed.write("x", "first");
        feed.sync("added=1");

        Files.delete(file);
        feed.write("x/y", "second");
        feed.sync("added=1", "deleted=0");
        feed.assertMirrored();

        FileUtils.deleteDirectory(file.toFile());
        feed.write("x", "third");
        feed.sync("added=1", "deleted=0");
        feed.assertMirrored();
        assertThat(kept(feed, "versions")).containsExactlyInAnyOrder("first", "second");
    }

    @Test
    void anotherFileCannotTakeAnArchivedCopysReferenceButARenamedOneKeepsIt() throws IOException {
        Feed feed = feed(ARCHIVE);
        feed.script("name = name:match('[^/]+$')");
        Path report = feed.write("2025/report", "old");
        Path moved = feed.write("2025/moved", "same");
        feed.sync("added=2");

        feed.write("2026/report", "newer");
        Files.delete(report);
        Files.move(moved, feed.source().resolve("2026/moved"));

        feed.sync("added=1", "renamed=1", "errors=1");
        assertThat(feed.landing().texts()).containsOnly(entry("report", "old"), entry("moved", "same"));
        assertExplains(feed.why("2026/report").text("//line"), "has left the source", "IngestOverwrite");
    }

    @Test
    @Tag("full")
    void aCopyThatAScriptLeftInYesterdaysFolderIsStillVerified() throws IOException {
        Feed feed = feed(ARCHIVE);
        feed.script("name = document:getFieldValue('FILESIZE') .. '/' .. name");
        feed.write("file", "1");
        feed.sync("added=1");
        feed.write("file", "22");
        feed.sync("updated=1");
        feed.verify("verified=2");

        Shared.hdfs().client().delete(feed.landing().file("1/file"), false);

        feed.verify("verified=1", "missing=1");
    }
}
