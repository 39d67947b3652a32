package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Outcome;
import org.longshore.tools.process.Ports;

/** The steps of {@code check}, and what it says when one fails. */
class CheckIT {
    @AutoClose
    private final Site site = new Site();

    private final FileSystem hdfs = Shared.hdfs().client();
    private final DistributedFileSystem admin = Shared.hdfs().superuser();
    private final HdfsFolder landing = Shared.hdfs().newFolder();

    @Test
    void itTakesEveryStepInOrder() throws IOException {
        hdfs.mkdirs(landing.file("root"));
        admin.setQuota(landing.file("root"), 10, 1L << 30);

        Outcome check = assertSucceeds(site.hadoop(landing.uri("root")).run("check"));

        assertThat(check.stdout().lines().map(line -> line.replaceAll("^ok +(MyTask )?|:.*", "")))
                .containsExactly(
                        "config", "name", "login", "NameNode", "write", "rename", "replace", "delete", "quota");
        assertThat(check.stdout()).contains("room for 9 more names", "1 GB left");
        assertThat(landing.names()).isEmpty();
    }

    @Test
    void anUnknownHostFailsAtName() {
        // With a hosts file of its own, the JVM asks no name server.
        ProcessBuilder check = Launcher.withJavaOptions(
                Launcher.command(
                        "hadoop", "check", site.hadoop("hdfs://typo.invalid/a").config()),
                "-Djdk.net.hosts.file=" + site.write("hosts", "127.0.0.1 localhost\n"));

        assertFailsAt(site.start(check).awaitExit(), "name", "typo.invalid is unknown", "HadoopConfDirectory");
    }

    @Test
    void aClosedPortFailsAtNameNode() {
        Outcome check = site.hadoop("hdfs://localhost:" + Ports.free() + "/a").run("check");

        assertFailsAt(check, "NameNode", "does not answer", "FileSystemRootUri");
    }

    @Test
    void anotherUsersFolderFailsAtWrite() throws IOException {
        hdfs.mkdirs(new Path(landing.path()));
        ProcessBuilder check =
                Launcher.command("hadoop", "check", site.hadoop(landing.uri()).config());
        check.environment().put("HADOOP_USER_NAME", "guest");

        assertFailsAt(site.start(check).awaitExit(), "write", "user=guest", "grant");
    }

    @Test
    void aQuotaWithNoRoomFailsAtQuota() throws IOException {
        hdfs.mkdirs(new Path(landing.path()));
        admin.setQuota(new Path(landing.path()), HdfsConstants.QUOTA_DONT_SET, 1 << 20);

        Outcome check = site.hadoop(landing.uri()).run("check");

        assertFails(check, 4, "FAILED  MyTask write", "FAILED  MyTask quota: " + landing.path(), "raise", "BlockSize");
        assertThat(landing.names()).isEmpty();
    }

    @Test
    void aTargetThatIsDownFailsAtIngestTarget() {
        Outcome check = site.filesystem(site.folder("docs"), site.hadoop(landing.uri()), landing)
                .run("check");

        assertFails(check, 4, "FAILED  Docs ingest target", "IngestPort");
    }

    private static void assertFailsAt(Outcome check, String step, String... mentions) {
        assertFails(check, 4, mentions);
        assertThat(check.stderr()).containsOnlyOnce("FAILED").contains("FAILED  MyTask " + step + ":");
    }
}
