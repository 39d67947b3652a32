package org.longshore.e2e.flows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.flows.Flows.assertWhy;
import static org.longshore.e2e.flows.Flows.dryRun;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.Shared;

class ControlFilesIT {
    @Test
    void eachWaitsForTheOtherAndTheDataLandsFirst() throws IOException {
        Feed feed = Flows.feed(Flows.CONTROL);
        feed.write("a.csv", "a");
        feed.write("CTRL_b.csv", "ready");
        dryRun(feed, "added=0", "deferred=2");
        feed.sync("added=0", "deferred=2");
        assertThat(feed.landing().names()).isEmpty();
        assertWhy(feed, "a.csv", "waiting", "control file", "CTRL_a.csv");
        assertWhy(feed, "CTRL_b.csv", "waiting", "data file", "/b.csv");
        feed.verify("missing=2");

        feed.write("CTRL_a.csv", "ready");
        feed.write("b.csv", Feed.noise(Feed.LARGE));
        dryRun(feed, "added=4", "deferred=0");
        assertThat(feed.landing().names()).isEmpty();
        feed.sync("added=4", "deferred=0");

        assertThat(feed.inode("CTRL_a.csv")).isGreaterThan(feed.inode("a.csv"));
        assertThat(feed.inode("CTRL_b.csv")).isGreaterThan(feed.inode("b.csv"));
        feed.sync("unchanged=4");
        feed.verify("verified=4");
        feed.assertMirrored();
    }

    @Test
    @Tag("full")
    void aControlFileStaysBackWhileItsDataFails() throws IOException {
        Feed feed = Flows.feed(Flows.CONTROL);
        feed.landing().write("a", "theirs");
        feed.write("a", "ours");
        feed.write("CTRL_a", "");

        feed.sync("errors=1", "deferred=1");
        assertThat(feed.landing().texts()).containsOnly(entry("a", "theirs"));
    }

    @Test
    void aMismatchFailsBothWithTheTwoValuesUntilEitherIsCorrected() throws IOException {
        Feed feed = Flows.feed(Flows.MD5);
        for (String stem : List.of("a", "b")) {
            feed.write(stem + ".csv", "cut sho");
            feed.write(stem + ".md5", DigestUtils.md5Hex("cut short") + "  " + stem + ".csv\n");
        }
        dryRun(feed, "errors=4");
        for (int run = 0; run < 3; run++) {
            feed.sync("errors=4", "added=0");
        }
        assertThat(feed.landing().names()).isEmpty();
        for (String name : List.of("a.csv", "a.md5")) {
            assertWhy(feed, name, "failed", DigestUtils.md5Hex("cut sho"), DigestUtils.md5Hex("cut short"));
        }

        feed.write("a.csv", "cut short");
        feed.write("b.md5", DigestUtils.md5Hex("cut sho"));
        feed.sync("added=4");
        feed.verify("verified=4");
    }

    @Test
    @Tag("full")
    void digestsAreReadAsToolsWriteThem() throws IOException {
        Feed feed = Flows.feed(Flows.SHA256);
        String digest = DigestUtils.sha256Hex("data");
        Map<String, String> controls = Map.of(
                "bare", "\uFEFF\r\n" + digest.toUpperCase(Locale.ROOT) + "\r\n",
                "bsd", "SHA256 (bsd) = " + digest,
                "listed", DigestUtils.sha256Hex("other") + " *unlisted\n" + digest + " *listed\n",
                "short", DigestUtils.md5Hex("data"));
        for (Map.Entry<String, String> control : controls.entrySet()) {
            feed.write(control.getKey(), "data");
            feed.write(control.getKey() + ".sha256", control.getValue());
        }

        feed.sync("added=6", "errors=2");
        assertWhy(feed, "short", "failed", "short.sha256 does not hold one sha256 digest");
    }

    @Test
    void aMarkerAppearsOnlyInAFolderThatHasEverything() throws IOException {
        Feed feed = Flows.feed(Flows.MARKER);
        feed.write("whole/a", "1");
        feed.write("partial/a", "2");
        feed.write("partial/blocked", "3");
        feed.write("partial/_SUCCESS", "");
        feed.landing().write("partial/blocked", "theirs");
        assertThat(dryRun(feed, "added=2", "errors=1").xml())
                .contains("whole/_SUCCESS")
                .doesNotContain("partial/_SUCCESS");
        assertThat(feed.landing().names()).containsOnly("partial/blocked");

        feed.sync("added=2", "errors=1");
        assertThat(feed.landing().names()).containsOnly("whole/a", "whole/_SUCCESS", "partial/a", "partial/blocked");
        assertWhy(feed, "partial/_SUCCESS", "skipped", "SuccessMarker");

        long marker = feed.inode("whole/_SUCCESS");
        Shared.hdfs().client().delete(feed.landing().file("partial/blocked"), false);
        feed.sync("added=1");
        assertThat(feed.landing().texts()).containsEntry("partial/_SUCCESS", "");
        assertThat(feed.inode("whole/_SUCCESS")).isEqualTo(marker);
        feed.verify("verified=3");
    }

    @Test
    @Tag("full")
    void pairsAreTakenAwayAndADuplicateThatStaysHoldsNoMarkerBack() throws IOException {
        Feed feed = Flows.feed(Flows.CONSUMED_BATCHES);
        feed.write("a", "same");
        feed.write("a.done", "ok");
        feed.sync("added=2");
        feed.write("b", "same");
        feed.write("b.done", "ok");
        feed.sync("added=1", "skipped=1");
        assertThat(feed.source().toFile().list()).containsOnly("b");
        assertWhy(feed, "b", "skipped", "duplicate", feed.landing().uri("a"));

        feed.write("c", "other");
        feed.write("c.done", "ok");
        feed.sync("added=2", "skipped=1", "deferred=0");
        assertThat(feed.landing().names()).containsOnly("a", "a.done", "b.done", "c", "c.done", "_SUCCESS");

        feed.write("a.done", "ok");
        feed.sync("added=0", "deferred=1");
    }

    @Test
    @Tag("full")
    void aFilteredControlFileAdmitsItsDataAndDoesNotLand() throws IOException {
        Feed feed = Flows.feed(Flows.FILTERED_CONTROL);
        feed.write("a.csv", "a");
        feed.sync("deferred=1");
        feed.write("a.csv.done", "");

        feed.sync("added=1");
        assertThat(feed.landing().names()).containsOnly("a.csv");
    }

    @Test
    void aMarkerIsARealFileBesidePackedOnes() throws IOException {
        Feed feed = Flows.feed(Flows.PACKED_BATCHES);
        for (String name : List.of("a", "b")) {
            feed.write(name, name);
            feed.write(name + ".done", "");
            feed.sync("added=2");
            assertThat(feed.landing().names()).contains("_SUCCESS").doesNotContain(name);
        }
        feed.verify("verified=4");
    }
}
