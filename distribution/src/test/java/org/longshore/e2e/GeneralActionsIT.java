package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Outcomes;
import org.longshore.e2e.harness.Pair;
import org.longshore.e2e.harness.Reply;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Ports;

class GeneralActionsIT {
    @Test
    void sendsChosenFilesThenForgetsThem() throws IOException {
        Stream.of("a", "b", "c").forEach(name -> Pair.SITE.write("picky/" + name, name));
        HdfsFolder landing = Shared.hdfs().folder(Pair.HDFS.path() + "/open/picky");

        Pair.fetch(Pair.DISK, "Synchronize", "Identifiers=" + Pair.id("Picky", "a"), "IngestActions=META:Team=ops")
                .assertHas("//@errors", "0");
        assertThat(landing.names()).containsOnly("a");
        Pair.HADOOP
                .action("View", "Identifier=" + Pair.id("Open", "picky/a"), "NoACI=False")
                .assertHas("//Team", "ops");
        Pair.fetch(Pair.DISK, "Collect", "Identifiers=" + Pair.id("Picky", "b")).assertHas("//@collected", "1");
        assertThat(landing.names()).containsOnly("a", "b");

        Pair.DISK.action("PurgeDatastore", "Section=picky").assertHas("//purged", "2");
        Pair.fetch(Pair.DISK, "Synchronize", "ConfigSection=Picky").assertHas("//@added", "3");
        Pair.DISK
                .action("TaskList", "MatchName=pick*", "MatchAction=Synchronize")
                .assertHas("count(//task)", "1")
                .assertHas("//task/name", "PICKY")
                .assertHas("//task/calls", "2");
    }

    @Test
    void theRequestLogHidesContent() {
        Pair.DISK.action("GetPID", "Password=secret");
        Pair.DISK
                .action("GRL", "Tail=1")
                .assertHas("count(//logentry)", "1")
                .assertHas("//logentry/*[2]", "action=GetPID&Password=(hidden)");
    }

    @Test
    void helpListsActionsAndOthersAreNotSupported() {
        Pair.HADOOP
                .action("Help")
                .assertHas("//action[@name='View']/parameter[@name='NoACI']/@type", "boolean")
                .assertHas("//setting[@name='Replication']/@overridable", "true");
        assertThat(Pair.HADOOP.action("GetLicenseInfo").error()).contains("not supported");
        assertThat(Pair.HADOOP.action("Stop").error()).contains("not supported on this port");
    }

    @Test
    void answersInJson() {
        String id = Pair.insert(Pair.DISK, "json", "x");
        JsonObject simple = json(Pair.fetch(Pair.DISK, "Delete", "Identifiers=" + id, "ResponseFormat=SimpleJSON"));
        assertThat(simple.get("response").getAsString()).isEqualTo("SUCCESS");
        assertThat(simple.getAsJsonObject("responsedata")
                        .getAsJsonObject("tasks")
                        .getAsJsonArray("success")
                        .get(0)
                        .getAsJsonObject()
                        .get("$")
                        .getAsString())
                .isEqualTo(id);
        assertThat(json(Pair.DISK.action("GetPID", "ResponseFormat=json")).get("responsedata"))
                .hasToString("{\"autn:pid\":{\"$\":\"" + Pair.DISK.pid() + "\"}}");
        assertThat(json(Pair.DISK.action("Absent", "ResponseFormat=json")).get("response"))
                .hasToString("{\"$\":\"ERROR\"}");
    }

    @Test
    void theLuaCommandShowsAMappingAndSendsNothing() throws IOException {
        try (Site site = new Site()) {
            Path file = site.write("docs/a.txt", "x");
            HdfsFolder landing = Shared.hdfs().newFolder();
            Connector connector = site.filesystem(site.path("docs"), Pair.HADOOP, landing, "IngestPriority=3");
            assertThat(Outcomes.assertSucceeds(connector.run("lua", file)).stdout())
                    .contains(landing.uri("a.txt"), "AUTN_PRIORITY=3");
            assertThat(Shared.hdfs().client().exists(landing.file("a.txt"))).isFalse();
        }
    }

    @Test
    void aScheduledRunExpiresAndTheServicePortStopsTheConnector() {
        try (Site site = new Site()) {
            site.write("docs/a", "x");
            int port = Ports.free();
            Connector connector = site.filesystem(
                            site.path("docs"),
                            Pair.DISK,
                            "",
                            "TargetUri=" + Pair.SITE.path("open/scheduled"),
                            "[Service]",
                            "ServicePort=" + port,
                            "[Fetch]",
                            "ResultRetention=1ms")
                    .serve();
            Await.until("the scheduled run", () -> Files.exists(Pair.SITE.path("open/scheduled/a")));
            Await.until(
                    "its result to expire",
                    () -> connector
                            .action("QueueInfo", "QueueAction=getStatus")
                            .assertSuccess()
                            .text("//token")
                            .isEmpty());

            String service = "http://localhost:" + port + "/action=";
            connector
                    .send(HttpRequest.newBuilder(URI.create(service + "GetStatus")))
                    .assertHas("//status", "Running");
            ProcessHandle process = ProcessHandle.of(connector.pid()).orElseThrow();
            connector.send(HttpRequest.newBuilder(URI.create(service + "Stop"))).assertSuccess();
            Await.until("the connector to end", () -> !process.isAlive());
        }
    }

    @Test
    void anotherIngesterTypeIsNotSupported() {
        try (Site site = new Site()) {
            Connector connector = site.filesystem(site.folder("docs"), Pair.DISK, "", "IngesterType=CFS");
            Outcomes.assertFails(connector.run("check"), 2, "IngesterType=CFS", "not supported");
        }
    }

    private static JsonObject json(Reply reply) {
        return JsonParser.parseString(reply.xml()).getAsJsonObject().getAsJsonObject("autnresponse");
    }
}
