package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.longshore.e2e.harness.Outcomes.assertFails;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Program;

/** A state folder that is damaged, or that two hosts can reach. */
class StateFolderIT {
    private static final int PAGE = 4096;

    @AutoClose
    private final Site site = new Site();

    private final Connector connector = site.filesystem(
            site.write("docs/a", "1").getParent(),
            Shared.hadoop(),
            Shared.hdfs().newFolder());
    private final Path state = site.path("state/" + connector.port());

    @Test
    @Tag("full")
    void damageIsCalledThatAndTheAdviceWorks() throws IOException {
        connector.sync();
        try (RandomAccessFile file =
                new RandomAccessFile(state.resolve("state.db").toFile(), "rw")) {
            file.seek(2 * PAGE);
            file.write(Feed.noise(4 * PAGE));
        }

        for (String command : List.of("check", "sync")) {
            assertFails(connector.run(command), 4, "state.db is damaged", "move the folder " + state);
        }

        Files.move(state, site.path("damaged"));
        assertThat(connector.sync().bytes()).isZero();
    }

    @Test
    @Tag("full")
    void oneHostUsesItAtATime() {
        assumeTrue(
                site.start(onAnotherHost(new ProcessBuilder("true")))
                                .awaitExit()
                                .exitCode()
                        == 0,
                "this user may not make a namespace with a host name of its own");
        Program elsewhere = site.start(onAnotherHost(Launcher.command("filesystem", "serve", connector.config())));
        elsewhere.awaitReady("the connector", () -> elsewhere.output().contains("is listening"));

        for (String command : List.of("sync", "status")) {
            assertFails(connector.run(command), 4, "in use on the host edge-two");
        }

        elsewhere.stop();
        assertThat(connector.run("status").stdout()).contains("is not serving");
    }

    private static ProcessBuilder onAnotherHost(ProcessBuilder command) {
        return command.command(Stream.concat(
                        Stream.of("unshare", "--uts", "--map-root-user", "sh", "-c", "hostname $0 && exec \"$@\""),
                        Stream.concat(Stream.of("edge-two"), command.command().stream()))
                .toList());
    }
}
