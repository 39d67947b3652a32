package org.longshore.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.InsertXml;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;

/** The queue keeps its order, and goes on, when it cannot record how an action ended. */
class QueueOnAFullDiskIT {
    @AutoClose
    private final Site site = new Site();

    private final HdfsFolder landing = Shared.hdfs().newFolder();

    @Test
    void anActionThatMeetsAFullDiskKeepsItsPlace() throws IOException {
        site.write("gate.lua", """
                function handler(config, document)
                  local gate
                  repeat gate = io.open("%s") until gate
                  gate:close()
                  return true
                end
                """.formatted(site.path("gate")));
        Connector hadoop = site.hadoop(landing.uri(), "InsertActions=Lua:gate.lua", "LuaTimeout=2m")
                .serve();
        String first = queue(hadoop, "doc", "v1");
        String other = queue(hadoop, "other", "v1");
        Await.until("the first Insert to start", () -> isRunning(hadoop));

        try (FullDisk full = new FullDisk(site, hadoop.pid())) {
            site.write("gate", "");
            Await.until("the first Insert to meet the full disk", () -> !isRunning(hadoop));
        }
        hadoop.awaitEnd(queue(hadoop, "doc", "v2")).assertHas("//@inserted", "1");

        hadoop.queueStatus(first).assertHas("//status", "Finished").assertHas("//@inserted", "1");
        hadoop.queueStatus(other).assertHas("//status", "Finished").assertHas("//@inserted", "1");
        assertThat(landing.texts()).containsOnly(entry("doc", "v2"), entry("other", "v1"));
    }

    @Test
    @Tag("full")
    void aFailedDirectoryThatCannotBeWrittenLosesNothingAndStopsNothing() throws IOException {
        landing.write("blocked", "");
        Connector hadoop = site.hadoop(
                        landing.uri(), "[Fetch]", "FailedDirectory=" + site.write("a-file", "") + "/failed")
                .serve();

        String failing = queue(hadoop, "blocked/doc", "v1");
        hadoop.awaitEnd(queue(hadoop, "doc", "v2"));

        String payload =
                hadoop.queueStatus(failing).assertHas("//status", "Finished").text("//failedpayload");
        hadoop.stop();
        hadoop.serve();
        assertThat(site.path(payload)).content().contains("blocked/doc");
    }

    private static boolean isRunning(Connector hadoop) {
        return hadoop.action("Overview").text("//task/@state").equals("running");
    }

    private static String queue(Connector hadoop, String reference, String text) {
        return hadoop.action("Fetch", "FetchAction=Insert", InsertXml.parameter(InsertXml.text(reference, text)))
                .token();
    }
}
