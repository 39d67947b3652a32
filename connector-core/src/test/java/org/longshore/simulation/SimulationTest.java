package org.longshore.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** The simulation: fixed seeds, or as many faults as {@code -Dfaults} says from {@code -Dseed}. See docs/testing.md. */
class SimulationTest {
    private static final long SHORT_RUN = 10_000;
    private static final long SEED = 2026;
    private static final long FAULTS_COMPARED = 500;
    private static final Logger LOG = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private static final Level USUAL_LEVEL = LOG.getLevel();

    /** The engine warns of every fault. */
    @BeforeAll
    static void silenceTheLog() {
        LOG.setLevel(Level.OFF);
    }

    @AfterAll
    static void restoreTheLog() {
        LOG.setLevel(USUAL_LEVEL);
    }

    @Test
    void thePromisesHoldAndAllConverges() {
        long seed = Long.getLong("seed", SEED);
        long faults = Long.getLong("faults", SHORT_RUN);
        try (Simulation simulation = new Simulation()) {
            Totals totals = simulation.run(seed, faults, timeline -> {});
            System.out.printf("The simulation from seed %d kept every promise.%n%s", seed, totals);
            if (faults >= SHORT_RUN) {
                assertThat(totals.kinds())
                        .contains("landings", "deletes", "sources taken away")
                        .containsAll(Scenario.ALL.stream()
                                .map(scenario -> "episodes with " + scenario.getClass().getSimpleName())
                                .toList());
            }
        }
    }

    /** Another JVM has other identity hashes, and another order in each {@code Set.of}. */
    @Test
    @DisabledIfSystemProperty(named = "faults", matches = ".+")
    void theSameSeedGivesTheSameTraceInAnotherJvm(@TempDir Path scratch) throws Exception {
        Path file = scratch.resolve("trace");
        Process other = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SimulationTest.class.getName(),
                        file.toString())
                .redirectErrorStream(true)
                .redirectOutput(scratch.resolve("output").toFile())
                .start();
        List<String> here = traces(SEED);
        assertThat(other.waitFor()).as(() -> contentOf(scratch.resolve("output").toFile())).isZero();

        List<String> there = Files.readAllLines(file);
        for (int line = 0; line < Math.min(here.size(), there.size()); line++) {
            assertThat(there.get(line)).as("line %d", line + 1).isEqualTo(here.get(line));
        }
        assertThat(there).hasSameSizeAs(here);
        assertThat(traces(SEED + 1).equals(here)).as("another seed gives the same trace").isFalse();
    }

    private static List<String> traces(long seed) {
        List<String> lines = new ArrayList<>();
        try (Simulation simulation = new Simulation()) {
            simulation.run(seed, FAULTS_COMPARED, timeline -> timeline.trace().lines().forEach(lines::add));
        }
        return lines;
    }

    /** The other JVM, which writes its trace to the file that is named. */
    public static void main(String[] arguments) throws IOException {
        silenceTheLog();
        Files.write(Path.of(arguments[0]), traces(SEED));
    }
}
