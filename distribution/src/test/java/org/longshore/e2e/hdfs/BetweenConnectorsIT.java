package org.longshore.e2e.hdfs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Containers;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.InsertXml;
import org.longshore.e2e.harness.Meanwhile;
import org.longshore.e2e.harness.Reply;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Outcome;

/** What this package's other tests show of the store, as a user sees it with real connectors. */
@Tag("full")
class BetweenConnectorsIT {
    @AutoClose
    private final Site site = new Site();

    private final HdfsFolder landing = Shared.hdfs().newFolder();

    @ParameterizedTest
    @ValueSource(strings = {"", "Compress=gzip", "Pack=Tar"})
    void aDateBefore1970ComesBackToDisk(String setting) throws IOException {
        FileTime date = FileTime.from(Instant.parse("1969-07-20T20:17:40Z"));
        Files.setLastModifiedTime(site.write("docs/a", "1"), date);
        Connector filesystem = site.filesystem(
                site.path("docs"), site.hadoop(landing.uri(), setting).serve(), landing);
        filesystem.sync();

        assertSucceeds(filesystem.run("restore", site.path("docs/a"), "--to", site.path("back")));

        assertThat(Files.getLastModifiedTime(site.path("back/a"))).isEqualTo(date);
    }

    @Test
    void ofTwoConnectorsThatRaceToPackANameOneIsRefused() throws Exception {
        List<Connector> both = Stream.generate(() -> site.hadoop(landing.uri(), "Pack=Tar", "OnConflict=Fail")
                        .serve())
                .limit(2)
                .toList();

        for (int round = 0; round < 10; round++) {
            String name = round + "/a";
            List<Meanwhile<Reply>> racers = both.stream()
                    .map(hadoop -> new Meanwhile<>(() -> insert(hadoop, name, "from " + hadoop.port())))
                    .toList();

            List<String> inserted = List.of(
                    racers.get(0).result().text("count(//success)"),
                    racers.get(1).result().text("count(//success)"));

            assertThat(inserted).containsExactlyInAnyOrder("1", "0");
            assertThat(Containers.in(landing)).hasSize(round + 1);
            assertThat(Containers.texts(landing))
                    .containsEntry(
                            name, "from " + both.get(inserted.indexOf("1")).port());
        }
    }

    @Test
    void catGivesNoByteOfADamagedMember() throws IOException {
        Connector hadoop = site.hadoop(landing.uri(), "Pack=Tar").serve();
        insert(hadoop, "a", "right");
        String container = Containers.in(landing).get(0);
        String bytes = new String(landing.bytes(container), ISO_8859_1);
        try (OutputStream file = Shared.hdfs().client().create(landing.file(container))) {
            file.write(bytes.replace("right", "wrong").getBytes(ISO_8859_1));
        }

        Outcome cat = hadoop.run("cat", "a");

        assertFails(cat, 1, "damaged", "verify --repair");
        assertThat(cat.stdout()).isEmpty();
    }

    private static Reply insert(Connector hadoop, String name, String text) {
        return hadoop.action(
                "Fetch",
                "FetchAction=Insert",
                "Sync=true",
                "ConfigSection=MyTask",
                InsertXml.parameter(InsertXml.text(name, text)));
    }
}
