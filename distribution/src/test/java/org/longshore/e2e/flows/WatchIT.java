package org.longshore.e2e.flows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.flows.Flows.awaitLanded;
import static org.longshore.e2e.flows.Flows.dryRun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Feed;

/** No schedule runs here, so whatever lands without a sync was seen by the watch. */
class WatchIT {
    @Test
    void newAndChangedFilesLandAndDeletesWaitForARun() throws IOException {
        Feed feed = Flows.feed(Flows.WATCH);
        feed.write("filtered.tmp", "no");
        Path first = feed.write("first.txt", "1");
        awaitLanded(feed, "first.txt");
        feed.write("first.txt", "changed");
        awaitLanded(feed, "first.txt");
        assertThat(feed.landing().texts()).containsOnly(entry("first.txt", "changed"));

        Files.delete(first);
        feed.write("new/deep/second.txt", "2");
        awaitLanded(feed, "new/deep/second.txt");
        Files.move(feed.source().resolve("new"), feed.source().resolve("moved"));
        awaitLanded(feed, "moved/deep/second.txt");
        feed.write("moved/deep/third.txt", "3");
        awaitLanded(feed, "moved/deep/third.txt");

        // A rename is no delete, so it does not wait.
        assertThat(feed.landing().names()).containsOnly("first.txt", "moved/deep/second.txt", "moved/deep/third.txt");
        dryRun(feed, "added=0", "deleted=1");
        feed.sync("added=0", "unchanged=2", "deleted=1");
        feed.verify("verified=2");
    }

    @Test
    void theTreeIsNotScannedAgainSoARunFindsWhatRaisedNoEvent() throws IOException {
        Feed feed = Flows.feed(Flows.WATCH);
        // A write through another link to the file raises no event in this folder, like one from another host.
        Path elsewhere = Files.writeString(Flows.beside("linked"), "old");
        Files.createLink(feed.source().resolve("silent.txt"), elsewhere);
        awaitLanded(feed, "silent.txt");
        feed.write("before.txt", "1");
        awaitLanded(feed, "before.txt");

        Files.writeString(elsewhere, "new");
        feed.write("after.txt", "2");
        awaitLanded(feed, "after.txt");

        assertThat(feed.landing().texts()).containsEntry("silent.txt", "old");
        feed.sync("updated=1");
        feed.assertMirrored();
    }

    @Test
    void aRootThatIsReplacedIsWatchedAgain() throws IOException {
        Feed feed = Flows.feed(Flows.WATCH);
        feed.write("before.txt", "1");
        awaitLanded(feed, "before.txt");

        Files.move(feed.source(), Flows.beside("old-root"));
        feed.write("at-once.txt", "2");
        awaitLanded(feed, "at-once.txt");
        feed.write("later.txt", "3");
        awaitLanded(feed, "later.txt");

        assertThat(feed.landing().names()).containsOnly("before.txt", "at-once.txt", "later.txt");
    }

    @Test
    void aControlFileBringsItsDataAndAFileThatCannotHaveOneStopsNothing() throws IOException {
        Feed feed = Flows.feed(Flows.WATCH_PAIRS);
        feed.write("day/a.csv", "data");
        Await.until(
                "the watch to defer the data", () -> feed.history("day/a.csv").contains("deferred"));
        String tooLongForASuffix = "n".repeat(255);
        feed.write(tooLongForASuffix, "x");
        feed.write("day/a.done", "");

        // A run that is still looking at the data can write the marker before the control file's own run.
        awaitLanded(feed, "day/a.done");
        Await.until("the marker", () -> feed.landing().names().contains("day/_SUCCESS"));
        assertThat(feed.landing().names()).containsOnly("day/a.csv", "day/a.done", "day/_SUCCESS");
        Await.until("the failure", () -> feed.history(tooLongForASuffix).contains("failed"));
    }
}
