package org.longshore.e2e.keep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;
import static org.longshore.e2e.keep.Keeping.ARCHIVE;
import static org.longshore.e2e.keep.Keeping.FEEDS;
import static org.longshore.e2e.keep.Keeping.SITE;
import static org.longshore.e2e.keep.Keeping.feed;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Feed;

/** An error that an end answers with is that file's failure, and no outage. */
class SourceErrorsIT {
    @Test
    void aReadErrorFailsItsFileAtOnce() throws Exception {
        Feed feed = feed(ARCHIVE);
        feed.write("good", "1");
        Path bad = feed.write("bad", "");
        // Address 0 of a process is never mapped, so reading its memory from the start gives EIO.
        String memory = "/proc/" + FEEDS.connector().pid() + "/mem";
        assumeTrue(
                SITE.start(new ProcessBuilder("mount", "--bind", memory, bad.toString()))
                                .awaitExit()
                                .exitCode()
                        == 0,
                "this user cannot mount");
        try {
            assertFails(feed.run("sync"), 1, bad.toString(), "Input/output error");
        } finally {
            assertSucceeds(SITE.start(new ProcessBuilder("umount", "--lazy", bad.toString()))
                    .awaitExit());
        }
        assertThat(feed.landing().names()).containsOnly("good");
    }

    @Test
    @Tag("full")
    void aPathThatIsTooDeepForHdfsFailsAlone() throws IOException {
        Feed feed = feed(ARCHIVE);
        feed.write("good", "1");
        feed.write("d/".repeat(1100) + "deep", "2");

        Feed.assertCounts(feed.fetch("Synchronize", "IngestRetryTimeout=2s"), "added=1", "errors=1", "unavailable=0");
    }
}
