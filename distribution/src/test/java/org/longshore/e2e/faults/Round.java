package org.longshore.e2e.faults;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.commons.io.IOUtils;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Hdfs;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Proxy;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;

/** An HDFS and both connectors, which mirror one folder and empty another while faults hit them one after another. */
final class Round implements AutoCloseable {
    private static final int MOST_TRIES = 10;
    private static final Lane.Pace MIRROR_PACE = new Lane.Pace(Duration.ofMillis(200), Duration.ofMillis(10));
    private static final Lane.Pace INBOX_PACE = new Lane.Pace(Duration.ofMillis(700), Duration.ofMillis(200));

    final Site site;
    final Hdfs hdfs;
    final Connector hadoop;
    final Connector filesystem;
    private final Path log = Launcher.home().resolve("distribution/target/faults.log");
    private final Random random;
    private final Lane mirror;
    private final Lane inbox;

    /** @param hadoopLines more lines for the Hadoop task's section */
    Round(Site site, long seed, String... hadoopLines) throws IOException {
        this.site = site;
        random = new Random(seed);
        Files.writeString(log, "");
        hdfs = site.privateHdfs().start();
        hadoop = site.hadoop(hdfs.uri() + "/", hadoopLines).serve();
        Source docs = new Mirror(site, random.nextLong());
        Source arrivals = new Inbox(site, random.nextLong());
        HdfsFolder mirrored = hdfs.newFolder();
        HdfsFolder archive = hdfs.newFolder();
        Proxy docsProxy = new Proxy(hadoop.port());
        Proxy inboxProxy = new Proxy(hadoop.port());
        filesystem = site.filesystem(docs.root(), hadoop, mirrored, docsProxy.setting(), """
                [Inbox]
                DirectoryPathCSVs=%s
                TargetUri=%s
                %s
                DeleteAfterIngest=True
                [FetchTasks]
                1=Inbox
                // During a long outage most files can be renamed, and the last run must not wait out a back-off.
                MaxDeletionPercentage=100
                RetryDelay=1ms
                // A flipped byte in a chunk's length leaves both ends waiting.
                IngestTimeout=20s
                [Connector]
                EnableScheduledTasks=False
                """.formatted(
                                arrivals.root(), archive.uri(), inboxProxy.setting()))
                .serve();
        mirror = new Lane(docs, filesystem, docsProxy, mirrored, MIRROR_PACE, random.nextLong());
        inbox = new Lane(arrivals, filesystem, inboxProxy, archive, INBOX_PACE, random.nextLong());
    }

    /** Inflicts this many faults, and fails unless the pass mark is met. */
    void play(int count) throws Exception {
        Map<Fault, Integer> hits = new EnumMap<>(Fault.class);
        int number = 0;
        for (Fault fault : Fault.plan(count, random)) {
            Lane lane = random.nextBoolean() ? mirror : inbox;
            String evidence = hit(lane, fault, new Random(random.nextLong()));
            System.out.printf("%s/%s %s on %s, %.400s%n", ++number, count, fault, lane.source.task(), evidence);
            hits.merge(fault, 1, Integer::sum);
        }
        List<String> checked = List.of(mirror.finish(hadoop, filesystem), inbox.finish(hadoop, filesystem));
        assertThat(inbox.source.consumed()).containsExactlyInAnyOrderElementsOf(inbox.source.versions.names());
        assertSucceeds(filesystem.run("verify", mirror.source.task()));
        System.out.println("Passed: " + hits + "\n" + String.join("\n", checked));
    }

    private String hit(Lane lane, Fault fault, Random seeds) throws Exception {
        for (int tries = 1; tries <= MOST_TRIES; tries++) {
            Optional<String> symptom = new Strike(this, lane, fault, seeds.nextLong()).attempt();
            // What this fault did to either lane must not pass for a symptom of the next.
            for (Lane each : List.of(mirror, inbox)) {
                Await.until("the run that met " + fault + " to end", each.syncs.latest()::isDone);
                each.assertNoFailure();
            }
            if (symptom.isPresent()) {
                return "try " + tries + ": " + symptom.get().strip();
            }
        }
        throw new AssertionError("No sync met " + fault + " in " + MOST_TRIES + " tries");
    }

    void keepLog(Connector connector) throws IOException {
        Files.writeString(log, connector.output(), APPEND);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(mirror::close, inbox::close, () -> keepLog(filesystem), () -> keepLog(hadoop));
    }
}
