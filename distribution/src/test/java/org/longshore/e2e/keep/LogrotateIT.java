package org.longshore.e2e.keep;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;
import static org.longshore.e2e.keep.Keeping.ARCHIVE;
import static org.longshore.e2e.keep.Keeping.SITE;
import static org.longshore.e2e.keep.Keeping.feed;
import static org.longshore.e2e.keep.Keeping.now;
import static org.longshore.e2e.keep.Keeping.restore;
import static org.longshore.e2e.keep.Keeping.texts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.Feed;

/** Every line that has landed can be restored, however logrotate turns the files over. */
@Tag("full")
class LogrotateIT {
    @ParameterizedTest
    @ValueSource(strings = {"create", "copytruncate"})
    void fiveTurnsLoseNoLine(String how) throws IOException {
        Feed feed = feed(ARCHIVE);
        Path log = feed.source().resolve("app.log");
        Path config = SITE.write(how + ".conf", "%s {\n rotate 1\n %s\n}\n".formatted(log, how));
        Map<String, Map<String, String>> byTime = new LinkedHashMap<>();
        for (int turn = 0; turn < 5; turn++) {
            Files.write(
                    log,
                    IntStream.range(100 * turn, 100 * turn + 100)
                            .mapToObj(i -> "line " + i)
                            .toList(),
                    CREATE,
                    APPEND);
            feed.sync();
            byTime.put(now(), texts(feed.source()));
            assertSucceeds(SITE.start(new ProcessBuilder(
                            "/usr/sbin/logrotate", "--force", "--state", config + ".state", config.toString()))
                    .awaitExit());
            feed.sync();
        }

        Set<String> lines = new HashSet<>();
        for (Map.Entry<String, Map<String, String>> then : byTime.entrySet()) {
            Map<String, String> restored = restore(feed, "", "--at", then.getKey());
            assertThat(restored).isEqualTo(then.getValue());
            restored.values().forEach(text -> text.lines().forEach(lines::add));
        }
        assertThat(lines).hasSize(500);
        feed.verify("verified=2");
    }
}
