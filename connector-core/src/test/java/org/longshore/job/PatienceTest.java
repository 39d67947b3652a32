package org.longshore.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.longshore.spi.Control;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;

class PatienceTest {
    private Duration waited = Duration.ZERO;
    private final Patience patience = new Patience(
            Patience.TIMEOUT,
            Reflection.newProxy(Environment.class, (proxy, method, arguments) -> {
                if (method.getName().equals("sleep")) {
                    waited = waited.plus((Duration) arguments[0]);
                    return null;
                }
                return Instant.EPOCH.plus(waited);
            }),
            new Control());

    private Supplier<String> downFor(Duration time) {
        Duration end = waited.plus(time);
        return () -> {
            if (waited.compareTo(end) < 0) {
                throw Failure.unavailable("no answer");
            }
            return "done";
        };
    }

    @Test
    void eachOutageHasTheWholeTimeout() {
        assertThat(patience.with(downFor(Patience.TIMEOUT))).isEqualTo("done");
        assertThat(patience.with(downFor(Patience.TIMEOUT))).isEqualTo("done");
    }

    @Test
    void theStepsOfOneOutageShareTheTimeout() {
        for (int step = 0; step < 3; step++) {
            assertThatThrownBy(() -> patience.with(downFor(Duration.ofDays(1)))).hasMessage("no answer");
        }

        assertThat(waited).isBetween(Patience.TIMEOUT, Patience.TIMEOUT.plusSeconds(2));
    }

    @Test
    void aRefusalIsNoOutage() {
        assertThatThrownBy(() -> patience.with(() -> {
                    throw Failure.denied("no");
                }))
                .hasMessage("no");

        assertThat(waited).isZero();
    }
}
