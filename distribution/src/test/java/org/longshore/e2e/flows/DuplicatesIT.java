package org.longshore.e2e.flows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.flows.Flows.assertWhy;
import static org.longshore.e2e.flows.Flows.dryRun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Feed;

class DuplicatesIT {
    @Test
    void contentLandsOnceAndWhyNamesTheOriginal() throws IOException {
        Feed feed = Flows.feed(Flows.UNIQUE);
        feed.write("original", "same");
        feed.sync("added=1");
        feed.write("sub/copy", "same");
        feed.write("empty-1", "");
        feed.write("empty-2", "");

        feed.sync("added=2", "skipped=1");
        assertThat(feed.landing().names()).containsOnly("original", "empty-1", "empty-2");
        assertWhy(
                feed,
                "sub/copy",
                "skipped",
                "duplicate of " + feed.source().resolve("original"),
                feed.landing().uri("original"));
        feed.sync("added=0", "skipped=1", "unchanged=3");
        feed.verify("verified=3", "skipped=1");
    }

    @Test
    void ofTwinsThatArriveTogetherOneIsSent() throws IOException {
        Feed feed = Flows.feed(Flows.UNIQUE);
        for (String name : List.of("a", "b", "c")) {
            feed.write(name, Feed.noise(Feed.LARGE));
        }
        dryRun(feed, "added=1", "skipped=2");
        assertThat(feed.landing().names()).isEmpty();

        feed.sync("added=1", "skipped=2", "bytes=" + Feed.LARGE);
        assertThat(feed.landing().names()).hasSize(1);
    }

    @Test
    @Tag("full")
    void aDuplicateLandsWhenItsOriginalChangesOrGoes() throws IOException {
        Feed feed = Flows.feed(Flows.UNIQUE);
        feed.write("first", "same");
        feed.sync("added=1");
        Path second = feed.write("second", "same");
        feed.sync("skipped=1");

        feed.write("first", "changed");
        feed.sync("updated=1", "added=1");
        feed.assertMirrored();

        feed.write("third", "same");
        feed.sync("skipped=1");
        Files.delete(second);
        dryRun(feed, "deleted=1", "added=1");
        feed.sync("deleted=1", "added=1");
        feed.assertMirrored();
    }

    @Test
    @Tag("full")
    void aRenamedFileIsNoDuplicateOfItself() throws IOException {
        Feed feed = Flows.feed(Flows.UNIQUE);
        Path old = feed.write("old", "content");
        feed.sync("added=1");
        Files.move(old, old.resolveSibling("new"));

        feed.sync("added=1", "deleted=1");
        feed.assertMirrored();
    }

    @Test
    @Tag("full")
    void aFileThatCannotLandIsNoOriginal() throws IOException {
        Feed feed = Flows.feed(Flows.UNIQUE);
        feed.landing().write("a", "theirs");
        feed.write("a", "same");
        feed.sync("errors=1");
        feed.write("b", "same");

        assertThat(feed.fetch("Synchronize").text("sum(//documentcount/@added)"))
                .isEqualTo("1");
        assertThat(feed.landing().texts()).containsOnly(entry("a", "theirs"), entry("b", "same"));
    }

    @Test
    @Tag("full")
    void controlFilesAreNeverDuplicates() throws IOException {
        Feed feed = Flows.feed(Flows.BATCHES);
        for (String name : List.of("a", "b")) {
            feed.write(name, name);
            feed.write(name + ".done", "a");
            feed.sync("added=2", "skipped=0");
        }
    }

    @Test
    @Tag("full")
    void filesThatLandedBeforeTheSettingAreOriginals() throws IOException {
        Feed feed = Flows.feed(Flows.UNIQUE_LATER);
        feed.write("earlier", "same");
        feed.sync("added=1");
        Flows.FEEDS.reconfigure(Flows.UNIQUE_LATER, Flows.UNIQUE);
        feed.write("later", "same");

        feed.sync("added=0", "skipped=1");
    }
}
