package org.longshore.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The simulation can fail. Each fault that was once shipped is put back into a copy of one class, and must be caught. */
@Tag("full")
class FormerFaultsTest {
    private record FormerFault(String story, String file, String right, String wrong, String caughtAs) {
        @Override
        public String toString() {
            return story;
        }
    }

    static Stream<FormerFault> faults() {
        return Stream.of(
                new FormerFault(
                        "DeleteAfterIngest removes a file that a slow writer still has open",
                        "feature/removal/RemovedSources",
                        "task.settings().get(SourceRemovalFeature.DELAY)",
                        "Duration.ZERO",
                        "promise 13"),
                new FormerFault(
                        "a mirror deletes the files of a share that is unmounted",
                        "plan/DeletionGuard",
                        "swapped != null",
                        "swapped != null && root.missing() < 0",
                        "is still on the share"),
                new FormerFault(
                        "yesterday's control file lets in today's data",
                        "feature/control/ControlFiles",
                        "earlier.version().equals(control.version())",
                        "false",
                        "no control file admits"),
                new FormerFault(
                        "SettleTime has no effect if the file server's clock is behind",
                        "plan/Planner",
                        "!onOurClock &&",
                        "false &&",
                        "still for SettleTime"),
                new FormerFault(
                        "a change that does not move a file's times is missed for ever",
                        "plan/Recheck",
                        "row.seen().recheck() != null",
                        "false",
                        "promise 4"),
                new FormerFault(
                        "an Insert that has timed out lands after a later run",
                        "receive/Stamps",
                        "origin.run() < remembered(origin.sender())",
                        "false",
                        ""),
                new FormerFault(
                        "a truncated file leaves no way back",
                        "send/Synchronizer",
                        "Origin.Keep.VERSION",
                        "Origin.Keep.NOTHING",
                        "promise 12"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void theShortRunCatches(FormerFault fault, @TempDir Path folder) throws Exception {
        Path original = Path.of("src/main/java/org/longshore", fault.file() + ".java");
        String source = Files.readString(original);
        assertThat(source).containsOnlyOnce(fault.right());
        Path broken =
                Files.writeString(folder.resolve(original.getFileName()), source.replace(fault.right(), fault.wrong()));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                "-d",
                                folder.toString(),
                                broken.toString()))
                .isZero();

        String failure = OtherJvm.start(folder, Simulation.SHORT_RUN)
                .output()
                .lines()
                .findFirst()
                .orElse("");

        System.out.println(fault + "\n    " + failure);
        assertThat(failure).contains("Seed ", fault.caughtAs());
    }
}
