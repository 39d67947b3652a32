package org.longshore.e2e.keep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.harness.Outcomes.assertExplains;
import static org.longshore.e2e.keep.Keeping.ARCHIVE;
import static org.longshore.e2e.keep.Keeping.CONSUMING;
import static org.longshore.e2e.keep.Keeping.CONTROLLED;
import static org.longshore.e2e.keep.Keeping.CONTROL_LEFT;
import static org.longshore.e2e.keep.Keeping.IMPATIENT;
import static org.longshore.e2e.keep.Keeping.feed;
import static org.longshore.e2e.keep.Keeping.texts;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;

/** Files that look finished, and are not. */
class UnsettledFilesIT {
    @Test
    void theNamesOfUnfinishedUploadsWaitAndAreNotConsumed() throws IOException {
        Feed feed = feed(CONSUMING);
        List<String> unfinished = List.of(
                "x.filepart", "x.PART", "x.csv.crdownload", "x.csv._COPYING_", ".x.csv.G7xq2A", ".in.x.csv.", "x.tmp");
        for (String name : unfinished) {
            feed.write(name, "half");
        }
        feed.write("part-00000", "whole");
        feed.write(".env.sample", "whole");

        feed.sync("added=2", "deferred=" + unfinished.size());

        assertThat(texts(feed.source()).keySet()).containsExactlyInAnyOrderElementsOf(unfinished);
        assertExplains(feed.why("x.filepart").assertHas("//@status", "waiting").text("//line"), "unfinished", "24h");
    }

    @Test
    void suchANameLandsOnceItHasWaited() throws IOException {
        Feed feed = feed(IMPATIENT);
        feed.write("spare.part", "whole");

        feed.sync("added=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {CONTROLLED, CONTROL_LEFT})
    void aControlFileAdmitsOneVersionOfItsData(String settings) throws IOException {
        Feed feed = feed(settings);
        feed.write("d.csv", "yesterday, whole");
        feed.write("d.csv.done", "");
        feed.sync();

        feed.write("d.csv", "today, ha");
        feed.sync("added=0", "updated=0");

        assertThat(feed.landing().texts()).containsEntry("d.csv", "yesterday, whole");
        assertExplains(feed.why("d.csv").text("//line"), "a new control file");

        feed.write("d.csv", "today, half and half");
        feed.write("d.csv.done", "");
        feed.sync("deferred=0");

        assertThat(feed.landing().texts()).containsEntry("d.csv", "today, half and half");
    }

    @Test
    void aChangeThatMovesNoTimeIsFoundByTheNextRun() throws IOException {
        Feed feed = feed(ARCHIVE);
        Path file = feed.write("mapped", "aaaa");
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            // Only the first write to a mapped page moves the times.
            ByteBuffer page = channel.map(FileChannel.MapMode.READ_WRITE, 0, 4).put(0, (byte) 'b');
            feed.sync("added=1");

            page.put(1, (byte) 'c');

            feed.sync("updated=1");
        }
        assertThat(feed.landing().texts()).containsOnly(entry("mapped", "bcaa"));
        feed.sync("unchanged=1");
    }

    @Test
    void aFileOnAServerWhoseClockIsBehindIsStillWatchedForSettleTime() throws Exception {
        HdfsFolder source = Shared.hdfs().newFolder();
        HdfsFolder landing = Shared.hdfs().newFolder();
        source.write("file", "1");
        Shared.hdfs()
                .client()
                .setTimes(
                        source.file("file"),
                        System.currentTimeMillis() - Duration.ofHours(2).toMillis(),
                        -1);
        try (Site site = new Site()) {
            Connector sender = site.hadoop(
                            source.uri(),
                            "EnableIngestion=True",
                            "IngestPort=" + Shared.hadoop().port(),
                            "TargetUri=" + landing.uri(),
                            "SettleTime=1h",
                            "EnableScheduledTasks=False")
                    .serve();

            String token = sender.action("Fetch", "FetchAction=Synchronize").text("//token");

            Await.until(
                    "the run to wait or end",
                    () -> sender.queueStatus(token).xml().matches("(?s).*(to settle|Finished).*"));
            sender.queueStatus(token).assertHas("//activity", "Waiting for files to settle");
            assertThat(landing.names()).isEmpty();
        }
    }
}
