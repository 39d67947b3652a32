package org.longshore.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.longshore.spi.Environment;

class ThrottleTest {
    private final Throttle throttle = new Throttle(1000, Environment.SYSTEM);

    @Test
    void aClockThatIsPutBackAddsNoWait() {
        assertThat(book(600, 3_600_000)).hasMillis(500);
        assertThat(book(500, 0)).hasMillis(1000);
    }

    @Test
    void bookingsQueueUpBehindEachOther() {
        assertThat(book(500, 0)).hasMillis(500);
        assertThat(book(500, 0)).hasMillis(1000);
        assertThat(book(250, 400)).hasMillis(850);
    }

    @Test
    void timeSpentOnTheBytesCountsTowardsTheirShare() {
        assertThat(book(100, 0)).hasMillis(100);
        assertThat(book(100, 130)).hasMillis(70);
        assertThat(book(10, 250)).isZero();
    }

    @Test
    void aLongRestEarnsOnlyATenthOfASecond() {
        assertThat(book(1000, 3_600_000)).hasMillis(900);
    }

    @Test
    void aTerabyteDoesNotOverflow() {
        assertThat(new Throttle(1L << 30, Environment.SYSTEM).book(1L << 40, 0)).hasSeconds(1024);
    }

    private Duration book(long bytes, long atMillis) {
        return throttle.book(bytes, Duration.ofMillis(atMillis).toNanos());
    }
}
