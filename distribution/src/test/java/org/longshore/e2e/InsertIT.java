package org.longshore.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.InsertXml;
import org.longshore.e2e.harness.Reply;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.wire.xml.Identifier;

/** Direct requests to the Hadoop connector. */
class InsertIT {
    @AutoClose
    private static final Site SITE = new Site();

    private static Connector hadoop;

    private final HdfsFolder target = Shared.hdfs().newFolder();

    @BeforeAll
    static void serve() {
        hadoop = SITE.hadoop(Shared.hdfs().uri() + "/", "InsertSourceDirectories=" + SITE.folder("inbox"))
                .serve();
    }

    @Test
    void aQueuedFileLandsAndItsSourceStays() throws IOException {
        Path source = SITE.write("inbox/a.txt", "from a file");

        Reply status = queued(InsertXml.insert("hdfs://localhost" + target.path() + "/b.txt", "file", source));

        status.assertHas("//status", "Finished").assertHas("//documentcount/@inserted", "1");
        assertThat(target.texts()).containsOnly(entry("b.txt", "from a file"));
        assertThat(source).hasContent("from a file");
    }

    @Test
    void queuedBase64Lands() throws IOException {
        byte[] bytes = new byte[3000];
        new SplittableRandom(1).nextBytes(bytes);
        String base64 = Base64.getMimeEncoder().encodeToString(bytes);

        Reply status = queued(InsertXml.insert("hdfs://localhost" + target.path() + "/b.bin", "content", base64));

        status.assertHas("//status", "Finished").assertHas("//documentcount/@inserted", "1");
        assertThat(target.bytes("b.bin")).isEqualTo(bytes);
    }

    @Test
    void theResultHasEachDocumentsIdentifier() throws IOException {
        Reply result = insert(InsertXml.text(target.uri("a b.txt"), "1"));

        assertThat(Identifier.decode(result.text("//tasks/success")))
                .isEqualTo(new Identifier("File", "MYTASK", target.uri("a b.txt"), Map.of()));
    }

    @Test
    void aTempfileIsRemovedOnceItHasLanded() throws IOException {
        Path source = SITE.write("inbox/temporary.txt", "moved");

        insert(InsertXml.insert(target.uri("b.txt"), "tempfile", source)).assertHas("//documentcount/@inserted", "1");

        assertThat(target.texts()).containsOnly(entry("b.txt", "moved"));
        assertThat(source).doesNotExist();
    }

    @Test
    void eachDocumentHasItsOwnResult() throws IOException {
        Reply reply = insert(
                InsertXml.text(target.uri("first"), "1"),
                InsertXml.insert(target.uri("second"), "file", SITE.path("inbox/absent")),
                InsertXml.text(target.uri("third"), "3"));

        reply.assertHas("//documentcount/@inserted", "2")
                .assertHas("count(//tasks/success)", "2")
                .assertHas("//tasks/failed/@reference", target.uri("second"));
        assertThat(target.texts()).containsOnly(entry("first", "1"), entry("third", "3"));
    }

    @Test
    void aReferenceIsPlainText() throws IOException {
        insert(InsertXml.text(target.uri("/100% #1? a+b* 😀 10:30.txt"), "odd")).assertSuccess();

        assertThat(target.texts()).containsOnly(entry("100% #1? a+b* 😀 10%3A30.txt", "odd"));
    }

    @Test
    void otherContentIsReplacedByDefault() throws IOException {
        target.write("b.txt", "old");

        insert(InsertXml.text(target.uri("b.txt"), "new")).assertSuccess();

        assertThat(target.texts()).containsOnly(entry("b.txt", "new"));
    }

    @Test
    void aDeleteRemovesTheFileThatItsIdentifierNames() throws IOException {
        target.write("gone", "1");
        target.write("kept", "2");
        String identifier = Base64.getEncoder()
                .encodeToString(("<id s=\"MyTask\" r=\"" + target.uri("gone") + "\"/>").getBytes(UTF_8));

        hadoop.action("Fetch", "FetchAction=Delete", "Identifiers=" + identifier, "Sync=true")
                .assertHas("//documentcount/@deleted", "1");

        assertThat(target.names()).containsOnly("kept");
    }

    @Test
    void everyRequestFormLands() throws IOException {
        hadoop.send(hadoop.request("/?" + form("query"))).assertSuccess();
        post("application/x-www-form-urlencoded", form("form"));
        post("text/plain; charset=iso-8859-1", form("plain"));
        StringBuilder parts = new StringBuilder();
        for (String parameter : parameters("multipart")) {
            String[] pair = parameter.split("=", 2);
            parts.append(
                    "--edge\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n".formatted(pair[0], pair[1]));
        }
        post("multipart/form-data; boundary=edge", parts + "--edge--\r\n");

        assertThat(target.names()).containsOnly("query é", "form é", "plain é", "multipart é");
    }

    @Test
    void getPidNamesTheProcessThatTheLauncherStarted() {
        hadoop.action("getpid").assertHas("//*[local-name()='pid']", String.valueOf(hadoop.pid()));
    }

    private String[] parameters(String name) {
        return new String[] {
            "ACTION=fetch",
            "fetchaction=INSERT",
            "sync=True",
            InsertXml.parameter(InsertXml.text(target.uri(name + " é"), name))
        };
    }

    private String form(String name) {
        return Connector.encode(parameters(name));
    }

    private static void post(String type, String body) {
        hadoop.send(hadoop.request("/").header("Content-Type", type).POST(HttpRequest.BodyPublishers.ofString(body)))
                .assertSuccess();
    }

    private static Reply queued(String insert) {
        return hadoop.awaitEnd(
                hadoop.action("Fetch", "FetchAction=Insert", "ConfigSection=MyTask", InsertXml.parameter(insert))
                        .token());
    }

    private static Reply insert(String... inserts) {
        return hadoop.action(
                "Fetch", "FetchAction=Insert", "ConfigSection=MyTask", "Sync=true", InsertXml.parameter(inserts));
    }
}
