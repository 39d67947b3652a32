package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.cli.Main;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Shell;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.Longshore;
import picocli.CommandLine;

/** Help, completion and progress. */
class TerminalIT {
    @AutoClose
    private final Site site = new Site();

    @Test
    void everyCommandHasExamplesOfItsOwnThatParse() {
        for (Class<?> program : List.of(Main.class, Longshore.class)) {
            for (String name : new CommandLine(program).getSubcommands().keySet()) {
                CommandLine command = new CommandLine(program).getSubcommands().get(name);
                List<String> examples = List.of(
                                command.getCommandSpec().usageMessage().footer())
                        .stream()
                        .takeWhile(line -> line.startsWith("  "))
                        .toList();

                assertThat(examples).as(name).hasSizeBetween(1, 3).allMatch(line -> line.contains(" " + name));
                for (String example : examples) {
                    String arguments = example.replaceAll(".*? " + name + "\\b|( >|\\)).*", "")
                            .strip();
                    command.getParent()
                            .setCaseInsensitiveEnumValuesAllowed(true)
                            .parseArgs((name + " " + arguments).strip().split(" ", -1));
                }
            }
        }
    }

    @Test
    void versionAndHelpWorkAtEveryLevel() {
        String output = assertSucceeds(Shell.run(site, """
                        set -e
                        longshore hdfs --version; longshore init --version; longshore hadoop ls --version
                        longshore hadoop cat --help""")).stdout();

        assertThat(output)
                .containsPattern("^(Longshore [0-9.]+\n)\\1\\1")
                .contains("Examples:\n  longshore hadoop cat hadoop.cfg ");
    }

    @Test
    void bashCompletesCommandsOptionsAndConfigFiles() {
        site.write("my.cfg", "");

        String output = assertSucceeds(Shell.run(site, """
                        source <(longshore completion)
                        function=$(complete -p longshore | sed 's/.*-F \\([^ ]*\\).*/\\1/')
                        for COMP_LINE in 'longshore had' 'longshore hadoop ver' 'longshore filesystem sync --dry' \\
                            'longshore hdfs --http' 'longshore init --rem' 'longshore hadoop serve my' \\
                            'longshore copy --mir' 'longshore ver'; do
                          read -ra COMP_WORDS <<< "$COMP_LINE"
                          COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMPREPLY=()
                          $function
                          echo "${COMPREPLY[*]}"
                        done""")).stdout();

        assertThat(output.lines().map(String::strip))
                .containsExactly(
                        "hadoop", "verify", "--dry-run", "--http-port", "--remote", "my.cfg", "--mirror", "verify");
    }

    @Test
    @Tag("full")
    void aFirstSyncShowsItsRateAndTimeLeftOnATerminal() throws IOException {
        try (RandomAccessFile sparse =
                new RandomAccessFile(site.folder("docs").resolve("slow").toFile(), "rw")) {
            sparse.setLength(1L << 30);
        }
        Connector sender = site.filesystem(
                site.path("docs"), Shared.hadoop(), Shared.hdfs().newFolder(), "MaxBytesPerSecond=1MB");

        String screen =
                Shell.run(site, """
                        TERM=xterm script -qfc 'echo $$ > pid; exec longshore filesystem sync %s' screen > /dev/null &
                        for _ in $(seq 600); do grep -qs 'iB/s, .* left' screen && break; sleep 0.1; done
                        kill -9 $(cat pid); wait; cat screen""".formatted(sender.config().getFileName())).stdout();

        assertThat(screen)
                .containsPattern(
                        "\r\u001b\\[K\\[-+] 0 of 1 file, 0 B \\+ [0-9.]+ .iB under way, [0-9.]+ .iB/s, [^,]+ left");
    }
}
