package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Base64;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.Feeds;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.InsertXml;
import org.longshore.e2e.harness.Shared;
import org.longshore.tools.process.Outcome;

/** Proving what is at the target, with a ledger and after losing it. */
class VerifyIT {
    private static final String CONSUMING = "DeleteAfterIngest=True";

    @AutoClose
    private static final Feeds FEEDS = new Feeds(Shared.hadoop(), Shared.hdfs(), CONSUMING);

    @Test
    void listsMissingAlteredAndExtraFilesAndRepairsAllButTheExtra() throws IOException {
        Feed feed = FEEDS.plain();
        for (String name : List.of("sound", "lost", "spoilt")) {
            feed.write(name, "right");
        }
        feed.sync("added=3");
        feed.verify("verified=3");
        HdfsFolder landing = feed.landing();
        Shared.hdfs().client().delete(landing.file("lost"), false);
        landing.write("spoilt", "wrong");
        landing.write("sub/stranger", "theirs");

        Outcome verify = feed.run("verify");
        assertThat(verify.exitCode()).isEqualTo(1);
        assertThat(verify.stdout())
                .contains(
                        "missing: " + landing.uri("lost"),
                        "altered: " + landing.uri("spoilt"),
                        "extra: " + landing.uri("sub/stranger"))
                .doesNotContain("sound");
        feed.sync("unchanged=3");

        Feed.assertCounts(feed.fetch("Verify", "Repair=true"), "missing=1", "altered=1", "extra=1", "repaired=2");
        assertThat(landing.texts())
                .containsOnly(
                        entry("sound", "right"),
                        entry("lost", "right"),
                        entry("spoilt", "right"),
                        entry("sub/stranger", "theirs"));

        Shared.hdfs().client().delete(landing.file("sub"), true);
        landing.write("spoilt", "again");
        assertSucceeds(feed.run("verify", "--repair", "--deep"));
        feed.assertMirrored();
    }

    @Test
    void repairLeavesAFileThatWasNeverOurs() throws IOException {
        Feed feed = FEEDS.plain();
        feed.write("file", "ours");
        feed.landing().write("file", "theirs");
        feed.sync("errors=1");

        Feed.assertCounts(feed.fetch("Verify", "Repair=true"), "altered=1", "repaired=0", "errors=1");

        assertThat(feed.landing().texts()).containsOnly(entry("file", "theirs"));
    }

    @Test
    void anyBlockSizeVerifiesAndOneChangedByteDoesNot() throws IOException {
        Feed feed = FEEDS.plain();
        byte[] bytes = Feed.noise(Feed.LARGE + 17);
        feed.write("empty", "");
        feed.write("large-blocks", bytes);
        feed.write("small-blocks", bytes);
        insertWithSmallBlocks(feed, bytes);
        feed.sync("added=3");
        assertThat(blockSize(feed, "small-blocks")).isEqualTo(1 << 20);
        assertThat(blockSize(feed, "large-blocks")).isEqualTo(128 << 20);
        feed.verify("verified=3");

        bytes[3 << 20] ^= 1;
        insertWithSmallBlocks(feed, bytes);

        feed.verify("verified=2", "altered=1")
                .assertHas("//altered/@reference", feed.landing().uri("small-blocks"));
    }

    private static void insertWithSmallBlocks(Feed feed, byte[] bytes) {
        String xml = InsertXml.parameter(InsertXml.insert(
                feed.landing().uri("small-blocks"),
                "content",
                Base64.getEncoder().encodeToString(bytes)));
        String form = Connector.encode(
                "action=Fetch", "FetchAction=Insert", "ConfigSection=MyTask", "Sync=true", "BlockSize=1MB", xml);
        Connector hadoop = Shared.hadoop();
        Feed.assertCounts(
                hadoop.send(hadoop.request("/").POST(HttpRequest.BodyPublishers.ofString(form))), "inserted=1");
    }

    private static long blockSize(Feed feed, String name) throws IOException {
        return Shared.hdfs().client().getFileStatus(feed.landing().file(name)).getBlockSize();
    }

    @Test
    void deepReadsTheSourceWhereThePlainCheckTrustsTheLedger() throws Exception {
        Feed feed = FEEDS.plain();
        feed.write("file", "right");
        feed.sync("added=1");
        feed.write("other", "wrong");
        feed.sync("added=1");
        // Ledger and target now agree with each other and not with the source, as when its disk has decayed.
        feed.landing().write("file", "wrong");
        try (Connection state = DriverManager.getConnection(
                        "jdbc:sqlite:" + FEEDS.stateFolder().resolve("state.db"));
                var update = state.prepareStatement(
                        "UPDATE file SET recheck = NULL, landed = (SELECT landed FROM file WHERE source = ?) WHERE source = ?")) {
            update.setString(1, feed.source().resolve("other").toString());
            update.setString(2, feed.source().resolve("file").toString());
            update.executeUpdate();
        }

        feed.verify("verified=2");
        Feed.assertCounts(feed.fetch("Verify", "Deep=true"), "verified=1", "altered=1");
    }

    @Test
    void theLossOfAConsumedFilesOnlyCopyIsAnError() throws IOException {
        Feed feed = FEEDS.with(CONSUMING);
        feed.write("file", "1");
        feed.sync("added=1");
        feed.verify("verified=1");

        Shared.hdfs().client().delete(feed.landing().file("file"), false);

        assertThat(feed.verify("missing=1").text("//missing/@message")).contains("cannot be sent again");
    }

    @Test
    void afterALostLedgerFilesAreAdoptedAndLargeOnesAreNotSent() throws IOException {
        Feed feed = FEEDS.plain();
        feed.write("small", "1");
        feed.write("large", Feed.noise(Feed.LARGE));
        feed.sync("added=2");
        List<Long> inodes = List.of(feed.inode("small"), feed.inode("large"));

        FEEDS.connector().stop();
        FileUtils.deleteDirectory(FEEDS.stateFolder().toFile());
        FEEDS.connector().serve();
        feed.verify("verified=2");
        long sent = FEEDS.proxy().requestBytes();

        feed.sync("adopted=2", "bytes=0");
        assertThat(FEEDS.proxy().requestBytes() - sent).isLessThan(Feed.LARGE / 100);
        assertThat(List.of(feed.inode("small"), feed.inode("large"))).isEqualTo(inodes);

        feed.write("large", "an adopted file is ours to replace");
        feed.sync("updated=1");
        feed.assertMirrored();
    }
}
