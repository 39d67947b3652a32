package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.longshore.wire.Count;
import org.longshore.wire.Report;

/** A task is pointed at a target whose root does not hold the earlier copies. */
class NewTargetTest extends InProcessSync {
    private Path earlier;
    private Instant beforeTheChange;
    private Report firstRun;

    @BeforeEach
    void landAndChangeTheTarget() throws IOException {
        site.write("stays", "one");
        site.write("leaves", "two");
        site.sync();
        Files.delete(site.in.resolve("leaves"));
        site.sync();
        beforeTheChange = Instant.now();
        earlier = site.out;
        site.useTarget("lake");
        firstRun = site.sync();
    }

    @Test
    void theRunSaysThatTheEarlierCopiesStay() throws IOException {
        assertThat(site.landed()).containsOnlyKeys("stays");
        assertThat(TwoFolders.filesIn(earlier)).containsOnlyKeys("stays", "leaves");
        assertThat(firstRun.result().notes().toString()).contains("the copies in " + earlier + " stay there");
    }

    @Test
    void verifyDoesNotCallACopyMissingThatItCannotReach() {
        Report report = site.verify(false);
        assertThat(report.total(Count.MISSING)).isZero();
        assertThat(report.result().notes().toString()).contains("not checked", earlier + "/leaves");
    }

    @Test
    void restoreTakesEarlierContentFromTheNewTarget() throws IOException {
        assertThat(site.restore(beforeTheChange)).containsEntry("stays", "one");
    }
}
