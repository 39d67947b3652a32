package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.demo.ConnectorServer;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Outcome;
import org.longshore.tools.process.Ports;
import org.longshore.tools.process.Program;

/** The archive that leaves out the demo's HDFS and the benchmark. */
class SlimPackageIT {
    private static final String WHOLE = "longshore-" + System.getProperty("longshore.version");
    private static final String SLIM = WHOLE + "-slim";

    @AutoClose
    private static final Site SITE = new Site();

    @BeforeAll
    static void unpack() {
        assertSucceeds(run(new ProcessBuilder("tar", "-xf", archive(SLIM).toString())));
    }

    @Test
    void itLandsAFolder() throws IOException {
        HdfsFolder target = Shared.hdfs().newFolder();
        SITE.write("source/a.txt", "one");
        int port = Ports.free();
        assertSucceeds(run(longshore("init", "source", target.uri(), "--hadoop-port=" + port)));
        Program hadoop = SITE.start(longshore("hadoop", "serve", "hadoop.cfg"));
        hadoop.awaitReady("the Hadoop connector", () -> ConnectorServer.answers(hadoop, port));

        assertSucceeds(run(longshore("filesystem", "sync", "filesystem.cfg")));

        target.assertMirrors(SITE.path("source"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"demo", "hdfs", "hdfs --port 8020", "benchmark small --no-peers"})
    void aCommandThatItLacksNamesTheOtherArchive(String line) {
        String[] words = line.split(" ", -1);

        assertFails(run(longshore(words)), 2, "longshore " + words[0] + ": ", "slim", WHOLE + ".tar.gz");
    }

    @Test
    void completionCoversTheCommandsThatItHas() {
        assertThat(assertSucceeds(run(longshore("completion"))).stdout())
                .contains("longshore_hadoop_sync")
                .doesNotContain("benchmark");
    }

    @Test
    void itHasNoneOfTheLibrariesThatOnlyThoseCommandsNeed() {
        assertThat(SITE.path(SLIM + "/jars/lib").toFile().list())
                .anyMatch(name -> name.startsWith("hadoop-client-api"))
                .noneMatch(name -> name.contains("minicluster") || name.contains("distcp"));
    }

    private static Path archive(String name) {
        return Launcher.home().resolve("distribution/target/" + name + ".tar.gz");
    }

    private static ProcessBuilder longshore(String... arguments) {
        Stream<String> launcher = Stream.of(SITE.path(SLIM + "/bin/longshore").toString());
        ProcessBuilder command = Launcher.command()
                .command(Stream.concat(launcher, Stream.of(arguments)).toList());
        // A class archive would take longer to make than these few commands take to run.
        command.environment().put("XDG_CACHE_HOME", SITE.write("no cache", "").toString());
        return command;
    }

    private static Outcome run(ProcessBuilder command) {
        return SITE.start(command).awaitExit();
    }
}
