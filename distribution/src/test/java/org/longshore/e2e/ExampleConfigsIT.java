package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Outcome;
import org.longshore.tools.process.Ports;

class ExampleConfigsIT {
    @AutoClose
    private final Site site = new Site();

    private final int hadoopPort = Ports.free();
    private final HdfsFolder top = Shared.hdfs().newFolder();

    @Test
    void theExamplesLandWhatTheySayTheyDo() throws IOException {
        // Copies, so that their state is not written into the checkout.
        for (String example : List.of("config/hadoop.cfg", "config/filesystem.cfg", "lua-scripts/hdfs-reference.lua")) {
            site.write(example, Files.readString(Launcher.home().resolve(example)));
        }
        site.write("docs/more/a.md", "# A");

        site.serve(example("hadoop", "serve"), hadoopPort);
        Outcome sync = assertSucceeds(site.start(example("filesystem", "sync")).awaitExit());

        assertThat(top.texts()).containsOnly(entry("landing/more/a.md", "# A"));
        Outcome check = assertSucceeds(site.start(example("hadoop", "check")).awaitExit());
        assertThat(sync.output() + check.output()).doesNotContain("unknown key", "has no effect");
    }

    private ProcessBuilder example(String kind, String command) {
        ProcessBuilder process = Launcher.command(kind, command, "config/" + kind + ".cfg");
        process.environment().put("HDFS_URI", top.uri());
        process.environment().put("HADOOP_PORT", String.valueOf(hadoopPort));
        process.environment().put("FILESYSTEM_PORT", String.valueOf(Ports.free()));
        return process;
    }
}
