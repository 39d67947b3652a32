package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.longshore.wire.Count;

class DateFromNameTest extends WithRunningConnector {
    @Test
    void theScriptNeedsNoOtherAndADeleteFindsItsPartition() throws IOException {
        start(
                "IngestEnableDeletes=True",
                "IngestActions=Lua:"
                        + Path.of("../lua-scripts/date-from-name.lua").toAbsolutePath());
        Path first = connector.write("eu/orders_20260301.csv", "1");
        connector.write("orders_2026-03-02.csv", "2");
        Path undated = connector.write("orders.csv", "3");

        assertThat(connector.fetch("Synchronize").total(Count.ERRORS)).isOne();
        assertThat(connector.landed())
                .containsOnlyKeys("dt=2026-03-01/eu/orders_20260301.csv", "dt=2026-03-02/orders_2026-03-02.csv");

        Files.delete(first);
        Files.delete(undated);
        assertThat(connector.fetch("Synchronize", "AllowDeletes=true").total(Count.ERRORS))
                .isZero();
        assertThat(connector.landed()).containsOnlyKeys("dt=2026-03-02/orders_2026-03-02.csv");
    }
}
