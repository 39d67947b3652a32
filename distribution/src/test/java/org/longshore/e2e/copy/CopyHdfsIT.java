package org.longshore.e2e.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Ports;
import org.longshore.tools.process.Program;

/** {@code copy} to, from and within a real HDFS, as an ordinary account of it. */
class CopyHdfsIT {
    @AutoClose
    private final Copies user = new Copies();

    private final Site site = user.site;
    private final HdfsFolder landing = Shared.hdfs().newFolder();

    @BeforeEach
    void writeTheSource() {
        site.write("in/a.txt", "one");
        site.write("in/sub/b c.csv", "two");
    }

    @Test
    void aFolderGoesThereAndBackAndTheDefaultClusterIsTheSamePair() throws IOException {
        assertThat(user.copy("in", landing.uri(), "--verify", "--set", "ForcePermissions=640"))
                .isEqualTo(Map.of("added", 2L));
        landing.assertMirrors(site.path("in"));
        assertThat(landing.hdfs().client().getFileStatus(landing.file("a.txt")).getPermission())
                .hasToString("rw-r-----");

        site.write("in/a.txt", "changed");
        site.write("conf/core-site.xml", """
                <configuration><property><name>fs.defaultFS</name><value>%s</value></property></configuration>
                """.formatted(landing.hdfs().uri()));
        ProcessBuilder byDefault = user.copyCommand("in", "hdfs://" + landing.path() + "/", "--json");
        byDefault.environment().put("HADOOP_CONF_DIR", site.path("conf").toString());
        assertThat(Copies.figures(site.start(byDefault).awaitExit())).isEqualTo(Map.of("updated", 1L, "unchanged", 1L));

        user.copy(landing.uri(), "back", "--verify");
        assertThat(user.texts("back")).isEqualTo(user.texts("in"));
    }

    @Test
    @Tag("full")
    void howFilesAreStoredIsTheTargetsSettingAndThePairKeepsIt() throws IOException {
        user.copy("in", landing.uri(), "--set", "Compress=Gzip", "--set", "Replication=2");
        site.write("in/a.txt", "changed");
        assertThat(user.copy("in", landing.uri(), "--verify")).isEqualTo(Map.of("updated", 1L, "unchanged", 1L));
        assertThat(landing.names()).containsOnly("a.txt.gz", "sub/b c.csv.gz");
        assertThat(landing.hdfs()
                        .client()
                        .getFileStatus(landing.file("a.txt.gz"))
                        .getReplication())
                .isEqualTo((short) 2);

        HdfsFolder packed = landing.hdfs().newFolder();
        user.copy(
                landing.uri(), packed.uri(), "--set", "Source.Compress=Gzip", "--set", "Pack=Tar", "--save", "job.cfg");
        assertThat(packed.names()).anyMatch(name -> name.endsWith(".tar")).noneMatch(name -> name.endsWith(".gz"));
        assertSucceeds(user.run("check", "job.cfg"));
        assertThat(assertSucceeds(user.run("cat", "job.cfg", "a.txt")).stdout()).isEqualTo("changed");

        assertFails(user.tryCopy(packed.uri(), "back", "--set", "Pack=Tar"), 2, "Source.Pack");
        user.copy(packed.uri(), "back", "--set", "Source.Pack=Tar");
        assertThat(user.texts("back")).isEqualTo(user.texts("in"));
    }

    @Test
    @Tag("full")
    void webHdfsIsAnEndTooAndNoWayIntoTheSource() throws IOException {
        String web =
                "webhdfs://" + URI.create(landing.hdfs().server().webHdfsUrl()).getAuthority() + landing.path();
        user.copy("in", web, "--verify");
        landing.assertMirrors(site.path("in"));
        user.copy(web + "/sub/b c.csv", "back/renamed.csv", "--verify");
        assertThat(user.texts("back")).isEqualTo(Map.of("renamed.csv", "two"));

        assertFails(user.tryCopy(landing.uri(), web + "/again"), 2, "inside its own source");
        landing.assertMirrors(site.path("in"));
    }

    @Test
    @Tag("full")
    void aClusterThatSaysNothingIsNamedWhileItIsAwaited() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String target = "hdfs://localhost:" + silent.getLocalPort() + "/out";
            Program copy = site.start(user.copyCommand("in", target));

            copy.awaitReady("the copy", () -> !copy.output().isEmpty());

            assertThat(copy.output()).contains(target + " has not answered yet");
        }
    }

    @Test
    void aClusterThatIsDownIsNamed() {
        String address = "localhost:" + Ports.free();

        assertFails(user.tryCopy("in", "hdfs://" + address + "/out"), 4, address);
    }

    @Test
    @Tag("full")
    void twoCopiesOfOnePairAtOnceDoNoHarm() throws IOException {
        List<Program> both = List.of(
                site.start(user.copyCommand("in", landing.uri())), site.start(user.copyCommand("in", landing.uri())));

        assertThat(both.stream().map(Program::awaitExit))
                .anyMatch(outcome -> outcome.exitCode() == 0)
                .allMatch(outcome -> outcome.exitCode() == 0 || outcome.stderr().contains("another copy of this pair"));
        landing.assertMirrors(site.path("in"));
        assertThat(user.copy("in", landing.uri(), "--verify")).isEqualTo(Map.of("unchanged", 2L));
    }
}
