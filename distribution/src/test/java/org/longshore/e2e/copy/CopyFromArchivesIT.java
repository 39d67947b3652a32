package org.longshore.e2e.copy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Program;

/** The proof of {@code copy} against a crash, from each way in which Longshore is installed. */
@Tag("full")
class CopyFromArchivesIT {
    @AutoClose
    private final Copies user = new Copies();

    private final Site site = user.site;
    private final HdfsFolder landing = Shared.hdfs().newFolder();

    @ParameterizedTest
    @ValueSource(strings = {"checkout", "", "-slim"})
    void aCopyThatIsKilledInEitherDirectionIsFinishedByTheNext(String kind) throws IOException {
        if (!kind.equals("checkout")) {
            user.unpack("longshore-" + System.getProperty("longshore.version") + kind);
        }
        site.write("in/sub/a.txt", "one");
        site.write("in/large.txt", "0123456789abcdef".repeat(1 << 19));

        killOnceItWrites("in", landing.uri(), landing::names);
        assertThat(landing.names()).doesNotContain("large.txt").anyMatch(CopyFromArchivesIT::isTemporary);
        user.copy("in", landing.uri(), "--verify");
        landing.assertMirrors(site.path("in"));

        Path back = site.folder("back");
        killOnceItWrites(landing.uri(), "back", () -> List.of(back.toFile().list()));
        assertThat(back.toFile().list()).doesNotContain("large.txt").anyMatch(CopyFromArchivesIT::isTemporary);
        user.copy(landing.uri(), "back", "--verify");
        assertThat(back.toFile().list()).noneMatch(CopyFromArchivesIT::isTemporary);
        assertThat(user.texts("back")).isEqualTo(user.texts("in"));
    }

    private void killOnceItWrites(String source, String target, Callable<Collection<String>> names) {
        Program slow = site.start(user.copyCommand(
                source, target, "--set", "MaxBytesPerSecond=64KB", "--set", "DirectoryFileMatch=large.txt"));
        slow.awaitReady("the copy", () -> writesAFile(names));
        slow.kill();
    }

    private static boolean writesAFile(Callable<Collection<String>> names) {
        try {
            return names.call().stream().anyMatch(CopyFromArchivesIT::isTemporary);
        } catch (Exception e) {
            throw new AssertionError("Cannot list the target", e);
        }
    }

    private static boolean isTemporary(String name) {
        return name.matches("\\.longshore-[^/]*\\.tmp");
    }
}
