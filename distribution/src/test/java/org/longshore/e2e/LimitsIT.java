package org.longshore.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.harness.Outcomes.assertExplains;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.InsertXml;
import org.longshore.e2e.harness.Reply;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;

/** Each limit gives a refusal that names it, and what is refused or fails loses nothing. */
class LimitsIT {
    @AutoClose
    private static final Site SITE = new Site();

    private static final Connector SMALL = SITE.hadoop(
                    Shared.hdfs().uri() + "/",
                    "OnConflict=Skip",
                    "InsertSourceDirectories=" + SITE.folder("inbox"),
                    "[Server]",
                    "MaxFileUploadSize=4MB",
                    "[Fetch]",
                    "MaxQueueLength=2",
                    "MaxSpoolSize=2MB",
                    "FailedDirectory=" + SITE.path("failed"))
            .serve();

    private final HdfsFolder target = Shared.hdfs().newFolder();

    @Test
    void requestSize() throws IOException {
        assertRefused(post(SMALL, document("x".repeat(4 << 20))), "MaxFileUploadSize");
    }

    @Test
    void spoolSpace() throws IOException {
        assertRefused(post(SMALL, document("x".repeat(2 << 20))), "MaxSpoolSize");
        for (int i = 0; i < 2; i++) {
            post(SMALL, document("x".repeat(1 << 20))).assertHas("//documentcount/@inserted", "1");
        }
    }

    @Test
    void queueLength() throws IOException {
        SMALL.action("QueueInfo", "QueueName=Fetch", "QueueAction=pause").assertSuccess();
        List<String> tokens =
                List.of(queue(document("1")).token(), queue(document("1")).token());

        assertRefused(queue(document("2")), "MaxQueueLength");

        SMALL.action("QueueInfo", "QueueName=Fetch", "QueueAction=resume").assertSuccess();
        tokens.forEach(token -> SMALL.awaitEnd(token).assertHas("//status", "Finished"));
        assertThat(target.texts()).containsOnly(entry("file", "1"));
    }

    @Test
    void xmlDepth() throws IOException {
        assertRefused(
                post(
                        Shared.hadoop(),
                        InsertXml.parameter("<insert>" + "<a>".repeat(63) + "</a>".repeat(63) + "</insert>")),
                "deeper",
                "64");
    }

    @Test
    void documentsInARequest() throws IOException {
        assertRefused(post(Shared.hadoop(), InsertXml.parameter("<insert/>".repeat(100_001))), "100000 documents");
    }

    @Test
    void markupOutsideContent() throws IOException {
        assertRefused(post(Shared.hadoop(), InsertXml.parameter(InsertXml.text("x".repeat(33 << 20), "1"))), "32 MiB");
    }

    @Test
    void sizeAndNumberOfParameters() throws IOException {
        assertRefused(post(Shared.hadoop(), "Note=" + "x".repeat(16 << 20)), "16 MiB");
        assertRefused(
                post(
                        Shared.hadoop(),
                        IntStream.range(0, 1000).mapToObj(i -> "p" + i + "=1").toArray(String[]::new)),
                "1000 parameters");
    }

    @Test
    void aTempfileThatMeetsOtherContentIsKeptAndSoIsThatContent() throws IOException {
        target.write("export.csv", "yesterday");
        Path today = SITE.write("inbox/export.csv", "today");

        Reply reply = post(SMALL, InsertXml.parameter(InsertXml.insert(target.uri("export.csv"), "tempfile", today)));

        assertExplains(reply.failure(), "both files are kept", "move one of them");
        assertThat(today).hasContent("today");
        assertThat(target.texts()).containsOnly(entry("export.csv", "yesterday"));
    }

    @Test
    void aQueuedInsertThatFailsKeepsAPayloadThatCanBeSentAgain() throws IOException {
        target.write("file/in-the-way", "");

        Reply failed = SMALL.awaitEnd(
                queue(document("precious"), "failedDirectory=monday").token());

        Path payload = Path.of(failed.text("//failedpayload"));
        assertThat(payload).hasParent(SITE.path("failed/monday"));
        Shared.hdfs().client().delete(target.file("file"), true);
        post(SMALL, "InsertXML=" + Files.readString(payload)).assertHas("//documentcount/@inserted", "1");
        assertThat(target.texts()).containsOnly(entry("file", "precious"));
        assertExplains(queue(document("1"), "failedDirectory=../outside").error(), "must be inside");
    }

    @Test
    @Tag("full")
    void aGibibyteOfBase64PassesThroughASmallHeap() throws IOException {
        Connector hadoop = SITE.hadoop(Shared.hdfs().uri() + "/");
        // This much work repays the optimizing compiler, which the tests' processes otherwise go without.
        SITE.serve(
                Launcher.withJavaOptions(
                        Launcher.command("hadoop", "serve", hadoop.config()), "-Xmx256m -XX:TieredStopAtLevel=4"),
                hadoop.port());
        // A multiple of three bytes, so that its base64 can be repeated.
        byte[] piece = Feed.noise(3 << 20);
        int pieces = 342;
        List<byte[]> body =
                new ArrayList<>(Collections.nCopies(pieces, Base64.getEncoder().encode(piece)));
        String[] around = InsertXml.insert(target.uri("huge"), "content", "|").split("\\|", 2);
        body.add(
                0,
                ("--edge\r\nContent-Disposition: form-data; name=\"InsertXML\"\r\n\r\n<InsertXML>" + around[0])
                        .getBytes(UTF_8));
        body.add((around[1] + "</InsertXML>\r\n--edge--\r\n").getBytes(UTF_8));

        hadoop.send(hadoop.request("/action=Fetch&FetchAction=Insert&Sync=true")
                        .header("Content-Type", "multipart/form-data; boundary=edge")
                        .POST(HttpRequest.BodyPublishers.ofByteArrays(body)))
                .assertHas("//documentcount/@inserted", "1");

        try (InputStream landed = Shared.hdfs().client().open(target.file("huge"))) {
            for (int i = 0; i < pieces; i++) {
                assertThat(Arrays.mismatch(landed.readNBytes(piece.length), piece))
                        .as("piece %s", i)
                        .isEqualTo(-1);
            }
            assertThat(landed.read()).isEqualTo(-1);
        }
        Shared.hdfs().client().delete(target.file("huge"), false);
    }

    private String document(String text) {
        return InsertXml.parameter(InsertXml.text(target.uri("file"), text));
    }

    private void assertRefused(Reply reply, String... words) throws IOException {
        assertExplains(reply.error(), words);
        assertThat(target.names()).isEmpty();
    }

    private static Reply queue(String... parameters) {
        return SMALL.send(SMALL.request("/action=Fetch&FetchAction=Insert&" + Connector.encode(parameters)));
    }

    private static Reply post(Connector connector, String... parameters) {
        return connector.send(connector
                .request("/action=Fetch&FetchAction=Insert&Sync=true")
                .POST(HttpRequest.BodyPublishers.ofString(Connector.encode(parameters))));
    }
}
