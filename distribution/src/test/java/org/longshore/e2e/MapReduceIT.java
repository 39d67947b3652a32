package org.longshore.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.harness.Outcomes.assertExplains;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.Feeds;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.InsertXml;
import org.longshore.e2e.harness.Meanwhile;
import org.longshore.e2e.harness.Reply;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;

/** InsertEngine=MapReduce on Hadoop's local job runner. Three files make a job. */
class MapReduceIT {
    /** With no time to settle, all of a run's files are in one batch. */
    private static final String BY_PATH = "IngestTransfer=Path\nSettleTime=0\n";

    private static final String FAST = BY_PATH + "IngestConnectorConfigSection=MyTask";
    private static final String SLOW = BY_PATH + "IngestConnectorConfigSection=Slow";
    private static final String RANGES = BY_PATH + "IngestConnectorConfigSection=Ranges";
    private static final String CONSUMING = FAST + "\nDeleteAfterIngest=True";
    /** At the bandwidth of the task Slow, this takes over a quarter of an hour. */
    private static final int ENDLESS = 1 << 30;

    @AutoClose
    private static final Site SITE = new Site();

    private static final HdfsFolder OTHER_CLUSTER = Shared.hdfs().newFolder();
    private static final Connector HADOOP = SITE.hadoop(Shared.hdfs().uri() + "/", """
            InsertEngine=MapReduce
            MapReduceThreshold=3MB
            MapReduceMaps=2
            Permissions=640
            Hadoop.io.compression.codecs=com.hadoop.compression.lzo.LzoCodec
            InsertSourceDirectories=SOURCES
            InsertSourceUris=%s
            [FetchTasks]
            1=Slow
            2=Ranges
            [Ranges] < [MyTask]
            PartSize=256KB
            BlockSize=1MB
            MapReduceBandwidth=4MB
            [Slow] < [MyTask]
            PartSize=0
            MapReduceBandwidth=1MB""".formatted(OTHER_CLUSTER.uri()));

    @AutoClose
    private static final Feeds FEEDS = new Feeds(HADOOP, Shared.hdfs(), FAST, SLOW, RANGES, CONSUMING);

    @BeforeAll
    static void allowTheSources() throws IOException {
        String sources = FEEDS.plain().source().getParent().toString();
        Files.writeString(HADOOP.config(), Files.readString(HADOOP.config()).replace("SOURCES", sources));
        Shared.hdfs().client().mkdirs(OTHER_CLUSTER.file(""));
        HADOOP.serve();
    }

    @AfterEach
    void noJobFolderIsLeft() {
        HdfsFolder jobs = Shared.hdfs()
                .folder(Shared.hdfs().client().getHomeDirectory().toUri().getPath() + "/.longshore-jobs");
        Await.until("the jobs' folders to go", () -> jobs.names().isEmpty());
    }

    @Test
    void aLargeBatchIsOneJobAndLaterRunsAreAsEver() throws IOException {
        Feed feed = FEEDS.with(FAST);
        for (String name : List.of("a b+%20#?*&<'\"", "é 日本 😀", "trailing ", "tab\tand\nline", "c:d", "${x}/y\\z")) {
            feed.write(name, name);
        }
        feed.write("empty", "");
        feed.write("large", Feed.noise(Feed.LARGE));
        feed.script("document:addField('Team', 'ops')");
        long before = jobs();
        long sent = FEEDS.proxy().requestBytes();

        feed.sync("added=8");

        assertThat(jobs()).isEqualTo(before + 1);
        assertThat(FEEDS.proxy().requestBytes() - sent).isLessThan(Feed.LARGE / 10);
        feed.assertMirrored();
        assertThat(Shared.hdfs().client().getXAttr(feed.landing().file("large"), "user.Team"))
                .asString(UTF_8)
                .isEqualTo("ops");
        feed.verify("verified=8");
        feed.why("large").assertHas("//document/@status", "landed");

        feed.sync("unchanged=8", "added=0");
        feed.write("empty", "no longer");
        feed.write("trailing ", "trailing ");
        Files.delete(feed.source().resolve("large"));
        feed.sync("updated=1", "deleted=1", "unchanged=6");

        assertThat(jobs())
                .as("jobs, after a run with no change and a small one")
                .isEqualTo(before + 1);
        feed.assertMirrored();
    }

    @Test
    void aWorkerReplacesOnlyWhatTheSyncLandedAndOnlyThoseSourcesGo() throws IOException {
        Feed feed = FEEDS.with(CONSUMING);
        Stream.of("a", "b", "blocked")
                .forEach(name -> SITE.write(feed.source().resolve(name).toString(), "ours"));
        feed.landing().write("blocked", "theirs");
        long before = jobs();

        feed.sync("added=2", "errors=1");

        assertThat(jobs()).isEqualTo(before + 1);
        assertThat(feed.landing().texts())
                .containsOnly(entry("a", "ours"), entry("b", "ours"), entry("blocked", "theirs"));
        assertThat(feed.source().toFile().list()).containsExactly("blocked");
    }

    @Test
    @Tag("full")
    void severalMapsShareOneLargeFileWhichLeavesNoVersionIfItHasOnlyGrown() throws Exception {
        Feed feed = FEEDS.with(RANGES);
        byte[] bytes = Feed.noise((12 << 20) + 5);
        feed.write("large", Arrays.copyOf(bytes, (3 << 20) + 1000));
        feed.sync("added=1");
        feed.write("large", bytes);

        feed.sync("updated=1");

        feed.assertMirrored();
        feed.verify("verified=1");
        assertThat(Shared.hdfs().client().getFileBlockLocations(feed.landing().file("large"), 0, bytes.length))
                .hasSize(13);
        assertThat(Shared.hdfs()
                        .client()
                        .globStatus(new org.apache.hadoop.fs.Path(
                                "/.longshore-trash*" + feed.landing().path())))
                .isNullOrEmpty();

        try (var sparse = new RandomAccessFile(feed.source().resolve("endless").toFile(), "rw")) {
            sparse.setLength(ENDLESS);
        }
        Meanwhile<Reply> run = new Meanwhile<>(() -> feed.fetch("Synchronize"));
        // The ranges are dealt out in turn, so only both maps together can have written the first two.
        Await.until(
                "both maps to be at work",
                () -> Stream.of(".0.tmp", "." + (1 << 20) + ".tmp")
                        .allMatch(end ->
                                Uncheck.get(feed.landing()::names).stream().anyMatch(name -> name.endsWith(end))));
        Reply running = HADOOP.action("QueueInfo", "QueueAction=getStatus", "State=Processing");
        HADOOP.action("QueueInfo", "QueueAction=stop", "Token=" + running.text("//token"))
                .assertSuccess();

        assertExplains(run.result().error(), "stopped");
        assertThat(feed.landing().names()).containsExactly("large");
    }

    @Test
    @Tag("full")
    void aRangeWhoseStreamBreaksIsTriedAgainInTheSameJob() throws Exception {
        Feed feed = FEEDS.with(RANGES);
        feed.write("large", Feed.noise(24 << 20));
        long before = jobs();

        Meanwhile<Reply> run = new Meanwhile<>(() -> feed.fetch("Synchronize"));
        // To recover the lease of a file that is closed does nothing, and gives true.
        Await.until(
                "a range to lose its lease",
                () -> feed.landing().names().stream()
                        .filter(name -> name.endsWith(".tmp"))
                        .anyMatch(name -> !Uncheck.get(() -> Shared.hdfs()
                                .superuser()
                                .recoverLease(feed.landing().file(name)))));

        Feed.assertCounts(run.result(), "added=1");
        assertThat(jobs()).isEqualTo(before + 1);
        feed.assertMirrored();
    }

    @Test
    void stopKillsTheJobAndWhatItLandedStaysOurs() throws Exception {
        Feed feed = FEEDS.with(SLOW);
        Meanwhile<Reply> run = startEndlessJob(feed);

        Reply running = HADOOP.action("QueueInfo", "QueueAction=getStatus", "State=Processing");
        assertThat(running.text("//job")).startsWith("job_local");
        assertThat(running.text("//activity")).contains(running.text("//job"), "%");
        HADOOP.action("QueueInfo", "QueueAction=stop", "Token=" + running.text("//token"))
                .assertSuccess();

        assertExplains(run.result().error(), "stopped");
        HADOOP.queueStatus(running.text("//token"))
                .assertHas("//status", "Cancelled")
                .assertHas("//@inserted", "1");
        assertThat(feed.landing().texts()).containsOnly(entry("small", "first"));

        feed.write("small", "second");
        feed.write("endless", "short");
        feed.sync("added=1", "updated=1");
        feed.assertMirrored();
    }

    @Test
    @Tag("full")
    void aKilledTargetGoesOnWithTheSameRequest() throws Exception {
        Feed feed = FEEDS.with(SLOW);
        Meanwhile<Reply> run = startEndlessJob(feed);
        long inode = feed.inode("small");

        HADOOP.kill();
        feed.write("endless", "short");
        HADOOP.serve();

        Feed.assertCounts(run.result(), "added=1", "deferred=1");
        assertThat(feed.landing().names()).containsExactly("small");
        feed.sync("added=1", "unchanged=1");
        assertThat(feed.inode("small")).isEqualTo(inode);
        feed.verify("verified=2");
    }

    @Test
    @Tag("full")
    void aKilledSenderCollectsItsReceiptsAtTheNextRun() throws Exception {
        Feed feed = FEEDS.with(SLOW);
        feed.write("kept", "as it was");
        Meanwhile<Reply> run = startEndlessJob(feed);
        Await.until("the third file", () -> feed.landing().names().contains("kept"));

        FEEDS.connector().kill();
        run.awaitEnd();
        feed.write("small", "changed after it landed");
        feed.write("endless", "short");

        FEEDS.connector().serve();
        Reply next = feed.sync("added=3");

        next.assertHas("sum(//@adopted)", "0");
        feed.assertMirrored();
        feed.verify("verified=3");
    }

    @Test
    @Tag("full")
    void workersReadAnotherHdfsButOnlyWhereTheConfigAllows() throws IOException {
        HdfsFolder landing = Shared.hdfs().newFolder();
        for (String name : List.of("a", "b c%20", "d/e")) {
            OTHER_CLUSTER.write(name, name);
        }
        Connector old = SITE.hadoop(
                OTHER_CLUSTER.uri(),
                "Writable=False",
                "EnableIngestion=True",
                "IngestPort=" + HADOOP.port(),
                "TargetUri=" + landing.uri(),
                FAST);
        long before = jobs();

        assertThat(old.sync().added()).isEqualTo(3);

        assertThat(jobs()).isEqualTo(before + 1);
        assertThat(landing.texts()).isEqualTo(OTHER_CLUSTER.texts());
        Reply mixed = HADOOP.action(
                "Fetch",
                "FetchAction=Insert",
                "Sync=true",
                "ConfigSection=MyTask",
                InsertXml.parameter(
                        InsertXml.insert(landing.uri("1"), "file", OTHER_CLUSTER.uri("a")),
                        InsertXml.insert(landing.uri("2"), "file", OTHER_CLUSTER.uri("../" + landing.path() + "/a")),
                        InsertXml.insert(
                                landing.uri("3"), "file", HADOOP.config().resolveSibling("elsewhere"))));
        mixed.assertHas("//success/@reference", landing.uri("1")).assertHas("//@errors", "2");
        assertThat(mixed.text("//job")).startsWith("job_local");
        assertExplains(mixed.text("//failed[1]/@message"), "InsertSourceUris");
        assertExplains(mixed.text("//failed[2]/@message"), "InsertSourceDirectories");
    }

    @Test
    void aRequestIdIsQueuedOnce() {
        String id = UUID.randomUUID().toString();
        HdfsFolder landing = Shared.hdfs().newFolder();
        for (String name : List.of("first", "second")) {
            String xml = InsertXml.parameter(InsertXml.text(landing.uri(name), name));
            assertThat(HADOOP.action("Fetch", "FetchAction=Insert", "ConfigSection=MyTask", "RequestID=" + id, xml)
                            .token())
                    .isEqualTo(id);
        }

        HADOOP.awaitEnd(id).assertHas("//success/@reference", landing.uri("first"));
    }

    @Test
    void checkSaysWhereJobsRunAndPackIsRefused() {
        Connector packing = SITE.hadoop(Shared.hdfs().uri() + "/", "InsertEngine=MapReduce", "Pack=Tar");

        assertThat(assertSucceeds(HADOOP.run("check")).output()).contains("mapreduce.framework.name=yarn");
        assertFails(packing.run("check"), 2, "InsertEngine", "Pack");
    }

    /** Returns once one file has landed and another is being written. */
    private static Meanwhile<Reply> startEndlessJob(Feed feed) throws IOException {
        feed.write("small", "first");
        try (var sparse = new RandomAccessFile(feed.source().resolve("endless").toFile(), "rw")) {
            sparse.setLength(ENDLESS);
        }
        Meanwhile<Reply> run = new Meanwhile<>(() -> feed.fetch("Synchronize"));
        Await.until("the job to be under way", () -> {
            Set<String> names = feed.landing().names();
            return names.contains("small") && names.stream().anyMatch(name -> name.startsWith(".longshore-"));
        });
        return run;
    }

    private static long jobs() {
        return HADOOP.output()
                .lines()
                .filter(line -> line.contains("started the job"))
                .count();
    }
}
