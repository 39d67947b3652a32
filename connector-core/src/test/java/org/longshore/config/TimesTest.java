package org.longshore.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    private static final Instant NOW = Instant.parse("2024-03-20T00:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "1706688000, 2024-01-31T08:00:00Z",
        "2024-JAN-31 08:00:00, 2024-01-31T08:00:00Z",
        "2024-01-31T08:00:00, 2024-01-31T08:00:00Z",
        "20240131T080000, 2024-01-31T08:00:00Z",
        "2024-01-31T09:00:00+01:00, 2024-01-31T08:00:00Z",
        "2024-01-31 08:00:00 UTC, 2024-01-31T08:00:00Z",
        "2024-01-31 09:00:00 CET, 2024-01-31T08:00:00Z",
        "2024-01-31, 2024-01-31T00:00:00Z",
        "-2weeks 3days, 2024-03-03T00:00:00Z",
        "-2w 3d, 2024-03-03T00:00:00Z",
        "-5n, 2024-03-19T23:55:00Z",
        "-1m, 2024-02-18T13:30:54Z"
    })
    void readsDates(String text, Instant date) {
        assertThat(Times.date(text, NOW)).isEqualTo(date);
    }

    @ParameterizedTest
    @ValueSource(strings = {"01/02/2024", "20240131", "2024", "2024-02-30", "-2 fortnights"})
    void refusesDatesThatAreUnclear(String text) {
        assertThatThrownBy(() -> Times.date(text, NOW)).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @CsvSource({"90, PT90S", "500ms, PT0.5S", "5M, PT5M", "1 day 2 hours, PT26H", "1.5h, PT90M"})
    void readsDurations(String text, Duration duration) {
        assertThat(Times.duration(text)).isEqualTo(duration);
    }
}
