package org.longshore.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.longshore.e2e.harness.Shell;
import org.longshore.e2e.harness.Site;

/** Follows a page as a reader does: types each {@code sh} block into one shell, and expects each {@code text} block. */
final class Reader {
    private static final String PRELUDE = """
            set -euo pipefail
            export XDG_STATE_HOME=$PWD/ledgers
            trap 'kill $(jobs -p) 2>/dev/null || :; wait' EXIT
            await() {
              until (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; do kill -0 $!; sleep 0.1; done
            }
            expect() {
              for _ in $(seq 600); do grep -qF -- "$1" transcript && return; kill -0 $!; sleep 0.1; done
              return 1
            }
            """;

    private Reader() {}

    /**
     * Returns all that the commands printed.
     *
     * @param otherLanguages those of blocks that the caller deals with; any other block is an error
     * @param ports for each command that ends with {@code &}, the port that it opens
     */
    static String follow(Site site, Page page, List<String> otherLanguages, Integer... ports) {
        Deque<Integer> awaited = new ArrayDeque<>(List.of(ports));
        StringBuilder script = new StringBuilder(PRELUDE);
        for (Page.Block block : page.blocks()) {
            if (block.language().equals("sh")) {
                for (String line : block.text().lines().toList()) {
                    script.append(line).append(line.endsWith(" &") ? "\nawait " + awaited.remove() + "\n" : "\n");
                }
            } else if (block.language().equals("text")) {
                // A reader goes on once a server has said that it is ready.
                if (script.toString().matches("(?s).*\\nawait \\d+\\n")) {
                    script.append("expect '").append(block.text().strip()).append("'\n");
                }
            } else {
                assertThat(block.language()).as(block.text()).isIn(otherLanguages);
            }
        }
        assertThat(awaited).isEmpty();
        site.write("page.sh", script.toString());
        String output = assertSucceeds(
                        Shell.run(site, "bash page.sh > transcript 2>&1; code=$?; cat transcript; exit $code"))
                .stdout();
        page.blocks("text").forEach(shown -> assertThat(timeless(output)).contains(timeless(shown)));
        assertThat(output)
                .as("log noise, or a terminal's codes")
                .doesNotContain("\r", "org.apache", "WARN", "SLF4J", "log4j");
        return output;
    }

    private static String timeless(String text) {
        return text.replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}Z", "TIME");
    }
}
