package org.longshore.audit.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.state.State;

class HistoryQueryTest {
    private static final Instant THURSDAY = Instant.parse("2026-03-05T10:00:00Z");

    @AutoClose
    private State state;

    @BeforeEach
    void open(@TempDir Path folder) {
        state = State.tryOpen(folder).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({
        "orders_*, /in/eu/orders_1.csv, true",
        "orders_*, /in/orders_1/x.csv, false",
        "orders_?.csv, /in/orders_😀.csv, true",
        "eu/orders_*, /in/eu/orders_1.csv, true",
        "eu/orders_*, /in/neu/orders_1.csv, false",
        "eu/, /in/eu/a/b, true",
        "/in/eu, /in/eu/a, true",
        "/in/eu, /in/europe/a, false",
        "/eu/a, /in/eu/a, false",
        "/lake/*.csv, hdfs://nn:8020/lake/a/b.csv, true",
        "hdfs://nn:8020/lake, hdfs://nn:8020/lake/a, true",
        "caf\u00e9*, /in/cafe\u0301.csv, true",
        "cafe\u0301*, /in/caf\u00e9.csv, true",
        "caf?.csv, /in/cafe\u0301.csv, true",
        "a[1]+\\E%, /in/a[1]+\\E%, true",
        "a.c, /in/abc, false",
        "*ab*ab, /in/ababab, true"
    })
    void aPatternIsANameOrAPath(String pattern, String reference, boolean matches) {
        assertThat(new FilePattern(pattern, false).matches(reference)).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-03, 2026-03-03T00:00:00Z, 2026-03-03T23:59:59.999Z",
        "3 Mar 2026, 2026-03-03T00:00:00Z, 2026-03-03T23:59:59.999Z",
        "last Tuesday, 2026-03-03T00:00:00Z, 2026-03-03T23:59:59.999Z",
        "thu, 2026-02-26T00:00:00Z, 2026-02-26T23:59:59.999Z",
        "yesterday, 2026-03-04T00:00:00Z, 2026-03-04T23:59:59.999Z",
        "2026-03-03 00:00, 2026-03-03T00:00:00Z, 2026-03-03T00:00:00.999Z",
        "2026-03-03T08:00:00.999Z, 2026-03-03T08:00:00.999Z, 2026-03-03T08:00:00.999Z",
        "9999-12-31T23:59:59.999Z, 9999-12-31T23:59:59.999Z, 9999-12-31T23:59:59.999Z",
        "-2d, 2026-03-03T10:00:00Z, 2026-03-03T10:00:00.999Z"
    })
    void aDateCountsToItsEnd(String text, Instant first, Instant last) {
        assertThat(TimeSpan.parse(text, THURSDAY)).isEqualTo(new TimeSpan(first, last));
    }

    @Test
    void pagesLoseAndRepeatNothingAmongRowsOfOneTime() {
        List<String> expected = new ArrayList<>();
        state.database().transaction(() -> {
            land("/in/early.csv", THURSDAY.minus(Duration.ofDays(1)));
            land("/in/late.csv", THURSDAY.plus(Duration.ofDays(1)));
            for (int i = 1000; i < 3500; i++) {
                land("/in/\n" + i + ".txt", THURSDAY);
                land("/in/\n" + i + ".csv", THURSDAY);
                expected.add("/in/\n" + i + ".csv");
            }
        });
        HistoryQuery query = new HistoryQuery("*.csv", TimeSpan.parse("today", THURSDAY), "");

        List<String> listed = new ArrayList<>();
        for (Optional<String> next = Optional.of(""); next.isPresent(); ) {
            HistoryPage page = query.page(state.database(), List.of(), next.get(), 700);
            assertThat(page.lines()).hasSizeLessThanOrEqualTo(700);
            page.lines().forEach(line -> listed.add(line.source()));
            next = page.next();
        }

        assertThat(listed).isEqualTo(expected);
    }

    private void land(String source, Instant time) {
        state.database()
                .update(
                        "INSERT INTO landing VALUES ('T', ?1, ?2, 'LANDED', '/out' || ?1, '00000000:0', 420, 0, NULL)",
                        source,
                        time);
    }
}
