package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Pair;
import org.longshore.e2e.harness.Reply;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;

class IngestCountsIT {
    @AutoClose
    private final Site site = new Site();

    @Test
    void theyCountWhatWentToTheIngestTargetAndOnlyResponsesHaveThem() throws IOException {
        Path gone = site.write("docs/gone", "gone");
        site.write("docs/changed", "1");
        site.write("docs/kept", "kept");
        site.write("fail.lua", "function handler(document) assert(not document:getReference():find('bad$')) end");
        Connector filesystem = site.filesystem(
                        gone.getParent(),
                        Shared.hadoop(),
                        "Lua:fail.lua,Lua:" + Launcher.home().resolve("lua-scripts/hdfs-reference.lua"),
                        "TargetUri=" + Shared.hdfs().newFolder().uri(),
                        "EnableScheduledTasks=False",
                        "IngestEnableDeletes=True")
                .serve();

        assertThat(counts(Pair.fetch(filesystem, "Synchronize", "DryRun=true"))).isEqualTo("0 0 0 0");
        assertThat(counts(Pair.fetch(filesystem, "Synchronize"))).isEqualTo("3 0 0 0");
        assertThat(counts(Pair.fetch(filesystem, "Collect", "Identifiers=" + Pair.id("Docs", "kept"))))
                .isEqualTo("1 0 0 0");
        Files.delete(gone);
        site.write("docs/changed", "22");
        site.write("docs/bad", "bad");
        assertThat(counts(Pair.fetch(filesystem, "Synchronize"))).isEqualTo("0 1 1 1");
        assertThat(filesystem.output()).contains("finished").doesNotContain("ingestadded");
    }

    private static String counts(Reply reply) {
        return reply.text("concat(//@ingestadded, ' ', //@ingestupdated, ' ', //@ingestdeleted, ' ', //@ingestfailed)");
    }
}
