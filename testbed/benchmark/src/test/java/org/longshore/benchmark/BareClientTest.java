package org.longshore.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The benchmark links to no connector, so only this keeps the peer tuned as Longshore is. */
class BareClientTest {
    @Test
    void itsJvmHasTheLaunchersOptions() {
        assertThat(Path.of("../../bin/longshore"))
                .content()
                .contains(BareClient.ALWAYS)
                .contains(BareClient.ONE_SHOT)
                .contains(BareClient.SERVING);
    }

    @Test
    void itsClientHasTheConnectorsSettings() {
        assertThat(Path.of("../../connector-hadoop/src/main/java/org/longshore/hadoop/ClientConfiguration.java"))
                .content()
                .contains(BareCopier.TUNING.entrySet().stream()
                        .map(setting -> "\"%s\", \"%s\"".formatted(setting.getKey(), setting.getValue()))
                        .toList());
    }
}
