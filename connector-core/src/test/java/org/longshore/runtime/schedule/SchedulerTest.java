package org.longshore.runtime.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.config.Config;
import org.longshore.config.Settings;
import org.longshore.task.Task;

/** Runs schedules on a clock that jumps to each due time. */
class SchedulerTest {
    @TempDir
    private Path folder;
    // The clocks go forward in the night after this day.
    private ZonedDateTime now = ZonedDateTime.of(2024, 3, 30, 12, 0, 0, 0, ZoneId.of("Europe/London"));
    private int busyFor;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ScheduleCycles=2                             | 30T12:00 31T12:00
        ScheduleCycles=0                             | ''
        EnableScheduledTasks=False                   | ''
        ScheduleRepeatSecs=600                       | 30T12:00 30T12:10 30T12:20
        ScheduleStartTime=13:30;ScheduleCycles=2     | 30T13:30 31T13:30
        ScheduleStartTime=9:00:00;ScheduleCycles=1   | 31T09:00
        ScheduleCron=0 0/5 * * * ?                   | 30T12:05 30T12:10 30T12:15
        ScheduleCron="0 0 8 ? * SUN";ScheduleCycles=1 | 31T08:00
        ScheduleCron=0 0 8 1 1 ? 2020                | ''
        ScheduleCron=*/5 * * * *                     | 30T12:05 30T12:10 30T12:15
        ScheduleCron=30 4 * * 1-5  # on weekdays     | 01T04:30 02T04:30 03T04:30
        ScheduleCron=0 8 * * 0                       | 31T08:00 07T08:00 14T08:00
        ScheduleCron=0 8 * * 7                       | 31T08:00 07T08:00 14T08:00
        ScheduleCron=0 8 * * 6-7                     | 31T08:00 06T08:00 07T08:00
        ScheduleCron=0 8 * apr sun                   | 07T08:00 14T08:00 21T08:00
        ScheduleCron=0 8 3 * MON                     | 01T08:00 03T08:00 08T08:00
        """)
    void runsAtItsTimes(String lines, String times) throws IOException {
        assertThat(firstRuns(lines)).isEqualTo(times);
    }

    // Berlin has no 02:30 on 31 March 2024, and has it twice on 27 October.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        03-30T12:00+01:00 | ScheduleStartTime=02:30                       | 31T03:00 01T02:30 02T02:30
        03-30T01:00+01:00 | ScheduleStartTime=02:30                       | 30T02:30 31T03:00 01T02:30
        03-31T12:00+02:00 | ScheduleStartTime=02:30                       | 01T02:30 02T02:30 03T02:30
        03-30T02:30+01:00 | ScheduleStartTime=now                         | 30T02:30 31T03:00 01T02:30
        03-30T12:00+01:00 | ScheduleStartTime=20:30;ScheduleRepeatSecs=6h | 30T20:30 31T03:00 31T08:30
        03-30T12:00+01:00 | ScheduleCron=0 30 2 * * ?                     | 31T03:00 01T02:30 02T02:30
        03-30T12:00+01:00 | ScheduleCron=10,50 2 * * *                    | 31T03:00 01T02:10 01T02:50
        03-31T01:00+01:00 | ScheduleCron=30 * * * *                       | 31T01:30 31T03:30 31T04:30
        10-26T12:00+02:00 | ScheduleStartTime=02:30                       | 27T02:30 28T02:30 29T02:30
        10-27T02:10+01:00 | ScheduleStartTime=02:30                       | 27T02:30 28T02:30 29T02:30
        10-26T12:00+02:00 | ScheduleStartTime=20:30;ScheduleRepeatSecs=6h | 26T20:30 27T02:30 27T08:30
        10-26T12:00+02:00 | ScheduleCron=0 30 2 * * ?                     | 27T02:30 28T02:30 29T02:30
        10-27T02:20+02:00 | ScheduleCron=10,50 2 * * *                    | 27T02:50 28T02:10 28T02:50
        10-27T02:00+02:00 | ScheduleCron=0 30 * * * ?                     | 27T02:30 27T02:30 27T03:30
        10-27T02:50+02:00 | ScheduleCron=*/5 * * * *                      | 27T02:55 27T02:00 27T02:05
        10-27T02:50+02:00 | ScheduleStartTime=02:55;ScheduleRepeatSecs=5m | 27T02:55 27T02:00 27T02:05
        """)
    void runsOnceWhenTheClocksChangeAndOnTimeAfterwards(String start, String lines, String times) throws IOException {
        now = ZonedDateTime.parse("2024-" + start + "[Europe/Berlin]");
        assertThat(firstRuns(lines)).isEqualTo(times);
    }

    @Test
    void aTimeThatFindsTheTaskBusyIsPassedOverAndUsesNoCycle() throws IOException {
        busyFor = 2;
        assertThat(firstRuns("ScheduleRepeatSecs=1h;ScheduleCycles=2")).isEqualTo("30T14:00 30T15:00");
    }

    @ParameterizedTest
    @CsvSource({
        "ScheduleCron=0 */5 * * * *, Quartz",
        "ScheduleCron=0 25 * * *, five fields",
        "ScheduleStartTime=noon, 02:30",
        "ScheduleRepeatSecs=0, ScheduleCycles=1"
    })
    void aBadScheduleSaysWhatToWrite(String line, String advice) {
        assertThatThrownBy(() -> firstRuns(line)).hasMessageContainingAll("task.cfg:3", advice);
    }

    private String firstRuns(String lines) throws IOException {
        Path file = Files.writeString(
                folder.resolve("task.cfg"), "[Docs]\nEnableIngestion=True\n" + lines.replace(';', '\n'));
        List<String> runs = new ArrayList<>();
        Deque<Runnable> due = new ArrayDeque<>();
        Scheduler scheduler = new Scheduler(
                task -> busyFor-- <= 0
                        && runs.add(now.toLocalDateTime().toString().substring(8)),
                () -> now,
                (delay, run) -> due.add(() -> {
                    now = now.plus(delay);
                    run.run();
                }));
        scheduler.start(new Task(new Settings(Config.read(file), "Docs"), null, List.of()));
        while (!due.isEmpty() && runs.size() < 3) {
            due.remove().run();
        }
        return String.join(" ", runs);
    }
}
