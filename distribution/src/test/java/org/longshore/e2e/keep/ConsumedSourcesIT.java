package org.longshore.e2e.keep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;
import static org.longshore.e2e.keep.Keeping.CONSUMING;
import static org.longshore.e2e.keep.Keeping.CONSUMING_AT_ONCE;
import static org.longshore.e2e.keep.Keeping.MOVING;
import static org.longshore.e2e.keep.Keeping.SITE;
import static org.longshore.e2e.keep.Keeping.chmod;
import static org.longshore.e2e.keep.Keeping.feed;
import static org.longshore.e2e.keep.Keeping.restore;
import static org.longshore.e2e.keep.Keeping.texts;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.e2e.harness.Unprivileged;
import org.longshore.tools.process.Outcome;

/** No byte that a producer writes is lost to DeleteAfterIngest or MoveAfterIngest. */
class ConsumedSourcesIT {
    // With a delay, nothing depends on seeing the writer, which is all that can be done about another user or host.
    @ParameterizedTest
    @ValueSource(strings = {CONSUMING, CONSUMING_AT_ONCE, MOVING})
    void aWriterThatPausesLosesNothing(String settings) throws IOException {
        Feed feed = feed(settings);
        Path file = feed.write("slow.csv", "first,");
        try (OutputStream writer = Files.newOutputStream(file, APPEND)) {
            feed.sync("added=1");
            feed.sync("added=0", "updated=0");
            assertThat(feed.source()).isEmptyDirectory();

            writer.write("second".getBytes(UTF_8));
        }

        feed.sync("updated=1");
        assertThat(feed.landing().texts()).containsOnly(entry("slow.csv", "first,second"));
        assertThat(feed.source()).isEmptyDirectory();
        feed.verify("verified=1");
    }

    @Test
    void lateBytesLandBesideANewerFileOfTheSameName() throws IOException {
        Feed feed = feed(CONSUMING);
        Path file = feed.write("export.csv", "first,");
        try (OutputStream writer = Files.newOutputStream(file, APPEND)) {
            feed.sync("added=1");
            writer.write("second".getBytes(UTF_8));
        }
        feed.write("export.csv", "tomorrow's");

        feed.sync("added=1", "errors=1");

        assertThat(file).hasContent("tomorrow's");
        assertThat(feed.landing().texts())
                .hasSize(2)
                .contains(entry("export.csv", "first,"))
                .containsValue("first,second");
        assertThat(feed.landing().names()).allMatch(name -> name.startsWith("export") && name.endsWith(".csv"));
    }

    @Test
    @Tag("full")
    void aSourceThatNobodyHasOpenGivesUpItsSpaceAfterTheDelay() throws IOException {
        Feed feed = feed(CONSUMING_AT_ONCE);
        Path witness = Files.createLink(SITE.path("witness"), feed.write("file", "1"));

        feed.sync("added=1");

        assertThat(Files.getAttribute(witness, "unix:nlink")).isEqualTo(1);
    }

    @Test
    @Tag("full")
    void onAnotherFileSystemThanTheStateAndTheArchiveASourceIsHiddenInItsRootAndCopied() throws IOException {
        Path memory = Path.of("/dev/shm");
        assumeTrue(
                Files.isWritable(memory)
                        && !Files.getAttribute(memory, "unix:dev")
                                .equals(Files.getAttribute(SITE.path(""), "unix:dev")),
                "there is no second file system");
        Path source = Files.createTempDirectory(memory, "longshore-");
        try (Site site = new Site()) {
            HdfsFolder landing = Shared.hdfs().newFolder();
            Connector filesystem =
                    site.filesystem(source, Shared.hadoop(), landing, "MoveAfterIngest=done", "RemovalDelay=0");
            try (OutputStream writer = Files.newOutputStream(source.resolve("slow"))) {
                writer.write("first,".getBytes(UTF_8));
                filesystem.sync();
                assertThat(texts(source).keySet()).singleElement().asString().startsWith(".longshore-removed/");
                writer.write("second".getBytes(UTF_8));
            }

            filesystem.sync();

            assertThat(landing.texts()).containsOnly(entry("slow", "first,second"));
            assertThat(texts(site.path("done")).values()).containsExactlyInAnyOrder("first,", "first,second");
            assertThat(source).isEmptyDirectory();
        } finally {
            FileUtils.deleteDirectory(source.toFile());
        }
    }

    @Test
    @Tag("full")
    void fiveHardLinksTakeOneRun() throws IOException {
        Feed feed = feed(CONSUMING);
        Path first = feed.write("link0", "shared");
        for (int i = 1; i < 5; i++) {
            Files.createLink(feed.source().resolve("link" + i), first);
        }

        Feed.assertCounts(feed.fetch("Synchronize", "IngestBatchSize=1"), "added=5", "deferred=0", "bytes=30");

        assertThat(feed.source()).isEmptyDirectory();
        feed.sync("seen=0");
    }

    @Test
    @Tag("full")
    void aSourceThatCouldNotBeRemovedAndIsThenRemovedByHandKeepsItsCopy() throws IOException {
        try (Site site = new Site()) {
            HdfsFolder landing = Shared.hdfs().newFolder();
            Path file = site.write("docs/locked/file", "only");
            site.write("docs/other.skip", "keeps the root from being empty");
            Connector filesystem = site.filesystem(
                    site.path("docs"), Shared.hadoop(), landing, "DeleteAfterIngest=True", "DirectoryFileMatch=file");
            Unprivileged user = new Unprivileged(site);
            chmod(file.getParent(), "r-xr-xr-x");
            assertFails(user.run("sync", filesystem), 1, "it landed, but is kept");

            chmod(file.getParent(), "rwxr-xr-x");
            Files.delete(file);

            assertSucceeds(user.run("sync", filesystem));
            assertThat(landing.texts()).containsOnly(entry("locked/file", "only"));
            assertThat(assertSucceeds(user.run("verify", filesystem)).stdout()).contains("1 verified");
        }
    }

    @Test
    @Tag("full")
    void aConsumedCopyIsVerifiedAndRestoredAfterItsHistoryHasExpired() throws IOException {
        try (Site site = new Site()) {
            HdfsFolder landing = Shared.hdfs().newFolder();
            Path file = site.write("docs/file", "only");
            Connector filesystem = site.filesystem(
                    site.path("docs"),
                    Shared.hadoop(),
                    landing,
                    "DeleteAfterIngest=True",
                    "[Connector]",
                    "HistoryRetention=0");
            filesystem.sync();
            assertThat(restore(filesystem, file)).containsOnly(entry("file", "only"));

            Shared.hdfs().client().delete(landing.file("file"), false);

            Outcome verify = filesystem.run("verify");
            assertThat(verify.exitCode()).isEqualTo(1);
            assertThat(verify.stdout()).contains("1 missing");
        }
    }
}
