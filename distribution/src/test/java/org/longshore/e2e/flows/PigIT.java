package org.longshore.e2e.flows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Outcomes;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;

/** The worked example of the manual, with Apache Pig in its own JVM. */
@Tag("full")
class PigIT {
    private static final String CONFIG = "pig/filesystem.cfg";

    @AutoClose
    private final Site site = new Site();

    @Test
    void theScheduleStoresTheLinesThatGrepFinds() throws IOException {
        Examples examples = new Examples(site, "hadoop.cfg", CONFIG, "pig/warns.pig");
        List<String> levels = List.of("INFO", "WARN", "ERROR", "warn", "DEBUG", "WARNING", "INFO");
        for (String log : List.of("web.log", "db.log", "old/web.log.1")) {
            site.write(
                    "pig/logs/" + log,
                    IntStream.range(0, 700)
                            .mapToObj(i -> "%s\t%s (%s), \"café\" took %d ms\n"
                                    .formatted(log, levels.get(i % levels.size()), i, i * 3))
                            .collect(Collectors.joining()));
        }
        examples.serveHadoop("hadoop.cfg");
        Outcomes.assertSucceeds(site.start(examples.command("filesystem", "sync", CONFIG, "Logs"))
                .awaitExit());

        examples.serveFilesystem(
                CONFIG,
                Map.of(
                        "PIG_JARS",
                        Launcher.home().resolve("testbed/local-pig/target/jars").toString(),
                        "WARNINGS_CRON",
                        "0/2 * * * * ?"));
        HdfsFolder warnings = examples.hdfs("/landing/warnings");
        Await.until("two scheduled runs of Pig", () -> outputs(warnings).size() >= 2);

        List<String> expected = Outcomes.assertSucceeds(
                        site.start(new ProcessBuilder("grep", "-rh", ".*WARN.*", "pig/logs"))
                                .awaitExit())
                .stdout()
                .lines()
                .toList();
        assertThat(expected).hasSize(600);
        for (String output : outputs(warnings)) {
            assertThat(new String(warnings.bytes(output), UTF_8).lines()).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    private static List<String> outputs(HdfsFolder folder) throws IOException {
        return folder.names().stream()
                .filter(name -> name.startsWith("Warnings-"))
                .toList();
    }
}
