package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Outcome;
import org.longshore.tools.process.Ports;
import org.longshore.tools.process.Program;

/** The commands and the signal of reloading and backing up, with a real process. */
class ReloadIT {
    @AutoClose
    private final Site site = new Site();

    @Test
    void aConnectorIsReloadedBackedUpAndRestored() throws IOException {
        HdfsFolder landing = Shared.hdfs().newFolder();
        Connector hadoop = site.hadoop(Shared.hdfs().newFolder().uri());
        String first = Files.readString(hadoop.config());
        assertFails(hadoop.run("reload"), 4, "no connector is serving");
        hadoop.serve();

        Files.writeString(hadoop.config(), first + "OnConflict=Sometimes\n");
        hangUp(hadoop);
        // Every process ignores the signal if Maven itself runs under nohup.
        Await.until(
                "the refusal",
                () -> Stream.of("the reload is refused", "ignores SIGHUP").anyMatch(hadoop.output()::contains));
        assumeFalse(hadoop.output().contains("ignores SIGHUP"), "the tests run under nohup");
        assertFails(hadoop.run("reload"), 2, "OnConflict=Sometimes", "the earlier config runs on");
        Files.writeString(hadoop.config(), first + "[Unclosed\n");
        Outcome status = hadoop.run("status");
        assertThat(status.exitCode()).isEqualTo(2);
        assertThat(status.stdout()).contains("Its latest reload was refused", "OnConflict=Sometimes", "MyTask");

        Files.writeString(hadoop.config(), first + "FileSystemRootUri=" + landing.uri() + "\n");
        Path file = site.write("a.txt", "hello");
        assertFails(hadoop.run("insert", file), 2, "the reload command");
        assertThat(hadoop.run("reload").stdout()).contains("reloaded: changed MyTask");
        assertSucceeds(hadoop.run("insert", file));
        assertThat(landing.texts()).containsOnly(entry("a.txt", "hello"));

        assertSucceeds(hadoop.run("backup", "saved.zip"));
        assertFails(hadoop.run("restore-state", "saved.zip"), 4, "stop the connector first");
        hadoop.stop();
        assertSucceeds(hadoop.run("restore-state", "saved.zip"));
    }

    @Test
    @Tag("full")
    void aOneProcessConfigIsReloadedAndSavedWhileStopped() {
        Path landed = site.path("out/a");
        site.write("in/a", "1");
        site.write("more/b", "2");
        int port = Ports.free();
        String first =
                "[Server]\nPort=" + port + "\n[FetchTasks]\nSettleTime=0\n0=A\n[A]\nSourceUri=in\nTargetUri=out\n";
        site.write("job.cfg", first);
        Program serve = site.start(Launcher.command("serve", "job.cfg"));
        Await.until("the first run", () -> Files.exists(landed));

        site.write("job.cfg", first + "[FetchTasks]\n1=B\n[B]\nSourceUri=more\nTargetUri=other\n");

        assertThat(site.longshore("reload", "job.cfg").stdout()).contains("reloaded: added B; untouched A\n");
        Await.until("the new task's run", () -> Files.exists(site.path("other/b")));
        serve.stop();
        assertSucceeds(site.longshore("backup", "job.cfg", "saved.zip"));
        assertSucceeds(site.longshore("restore-state", "job.cfg", "saved.zip"));
        assertThat(site.longshore("history", "job.cfg").stdout()).contains("out/a");
    }

    private void hangUp(Connector connector) {
        assertSucceeds(site.start(new ProcessBuilder("sh", "-c", "kill -HUP " + connector.pid()))
                .awaitExit());
    }
}
