package org.longshore.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.longshore.feature.duplicates.Digests;
import org.longshore.ledger.History;
import org.longshore.ledger.Landings;
import org.longshore.ledger.Outstanding;
import org.longshore.ledger.Row;
import org.longshore.ledger.Rows;
import org.longshore.ledger.Runs;
import org.longshore.spi.Checksum;
import org.longshore.spi.Location;
import org.longshore.wire.xml.InsertXml;
import org.longshore.wire.xml.Payload;

/** Every later version must open a state folder of format 1. The sample is never written again. */
class FormatOneTest {
    private static final Instant TIME = Instant.parse("2026-01-01T00:00:00Z");
    private static final Checksum FIRST = Checksum.of("123456789".getBytes(UTF_8));
    private static final Checksum SECOND = Checksum.of("987654321".getBytes(UTF_8));
    private static final String LANDING = "hdfs://namenode:8020/landing/";

    @TempDir
    private Path folder;

    private State state;

    @BeforeEach
    void openACopy() throws IOException {
        FileUtils.copyDirectory(FileUtils.toFile(FormatOneTest.class.getResource("format-1")), folder.toFile());
        state = State.tryOpen(folder).orElseThrow();
    }

    @AfterEach
    void close() {
        state.close();
    }

    @Test
    void theLedgerHasARowOfEachStatus() {
        List<Row> rows = new ArrayList<>();
        new Rows(state.database()).forEach("DOCS", rows::add);

        assertThat(rows)
                .containsExactly(
                        row("consumed", Row.Status.CONSUMED, null, Row.Trouble.NONE),
                        row(
                                "dropped",
                                Row.Status.DROPPED,
                                null,
                                new Row.Trouble(Row.Cause.FILTER, "the filter DirectoryFileMatch", 0, null)),
                        row(
                                "failed",
                                Row.Status.FAILED,
                                null,
                                new Row.Trouble(Row.Cause.OTHER, "the quota is full", 3, TIME.plusSeconds(60))),
                        row(
                                "landed",
                                Row.Status.LANDED,
                                new Row.Claim(LANDING + "landed", "digest", FIRST, Set.of(FIRST), Row.Claim.ANY_MODE),
                                Row.Trouble.NONE),
                        row(
                                "pending",
                                Row.Status.PENDING,
                                new Row.Claim(
                                        LANDING + "pending",
                                        "digest",
                                        FIRST,
                                        Set.of(FIRST, SECOND),
                                        Row.Claim.ANY_MODE),
                                Row.Trouble.NONE));
    }

    @Test
    void theHistoryGoesOnFromItsLastRun() {
        History history = new History(state.database());
        Location source = new Location("/srv/docs/landed");

        assertThat(history.of("DOCS", source, 10))
                .hasSize(3)
                .endsWith(
                        new History.Event(TIME, 1, "DOCS", source, History.Kind.LANDED, LANDING + "landed", FIRST, ""));
        assertThat(new Runs(state.database()).start("DOCS")).isEqualTo(2);
    }

    @Test
    void aQueuedRequestHasItsParametersAndPayload() {
        QueueTable queue = new QueueTable(state.database());

        assertThat(queue.all())
                .containsExactly(new QueueTable.Item(
                        "c2FtcGxl", "Insert", Set.of("DOCS"), QueueTable.Status.QUEUED, 0, TIME, null, null));
        assertThat(queue.parameters("c2FtcGxl")).contains("\"FetchAction\":\"Insert\"");
        assertThat(InsertXml.read(Payload.of(state.queueFolder().resolve("c2FtcGxl.xml"))))
                .extracting(insert -> insert.document().reference())
                .containsExactly("/srv/docs/queued");
    }

    @Test
    void theSweepKnowsItsIdAndFolders() {
        assertThat(state.connectorId()).isEqualTo("0123456789abcdef");
        assertThat(new StagingJournal(state.database()).all())
                .containsExactly(new StagingJournal.Folder("DOCS", new Location("/srv/docs")));
    }

    @Test
    void aWaitingFileKeepsItsReason() {
        assertThat(new Outstanding(state.database(), "DOCS").page(Outstanding.Kind.WAITING, "", 10))
                .containsExactly(new Outstanding.Item(
                        new Location("/srv/docs/open"),
                        Outstanding.Kind.WAITING,
                        false,
                        "it is still being written",
                        TIME));
    }

    @Test
    void aConsumedFileIsStillAnOriginal() {
        String sha256 = "15e2b0d3c33891ebb0f1ef609ec419420c20e320ce94c65fbc8c3312448eb225";

        assertThat(new Digests(state.database()).original("DOCS", sha256))
                .contains(new Digests.Original(
                        new Location("/srv/docs/consumed"), "hdfs://namenode:8020/landing/consumed"));
    }

    @Test
    void aMarkerAndACommandAreStillOwed() {
        List<String> owed = new ArrayList<>();
        new Outbox(state.database(), "DOCS", "marker").forEach(owed::add);
        new Outbox(state.database(), "DOCS", "manifest").forEach(owed::add);

        assertThat(owed).hasSize(2).startsWith("hdfs://namenode:8020/landing/_SUCCESS");
        assertThat(owed.get(1)).contains("\"source\":\"/srv/docs/landed\"");
    }

    @Test
    void whatHasLandedCanBeRestored() {
        List<Landings.Landing> landings = new ArrayList<>();
        new Landings(state.database(), "DOCS").forEachLast(new Location("/srv/docs"), null, landings::add);

        assertThat(landings)
                .containsExactly(Stream.of("landed", "pending")
                        .map(name -> new Landings.Landing(
                                new Location("/srv/docs/" + name),
                                TIME,
                                Landings.Kind.LANDED,
                                LANDING + name,
                                FIRST,
                                0600,
                                TIME,
                                null))
                        .toArray(Landings.Landing[]::new));
    }

    @Test
    void aNewerFormatIsRefused() {
        state.database().update("PRAGMA user_version = 1000");
        state.close();

        assertThatThrownBy(() -> State.tryOpen(folder)).hasMessageContaining("from a newer Longshore");
    }

    private static Row row(String name, Row.Status status, Row.Claim claim, Row.Trouble trouble) {
        return new Row(
                "DOCS",
                new Location("/srv/docs/" + name),
                status,
                new Row.Seen("version-1", 9, TIME, 0, null),
                claim,
                trouble);
    }
}
