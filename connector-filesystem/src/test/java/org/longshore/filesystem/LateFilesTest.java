package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.longshore.runtime.status.TaskStatus;
import org.longshore.runtime.status.Trouble;
import org.longshore.wire.xml.XmlWriter;

class LateFilesTest extends WithRunningConnector {
    @Test
    void aMissShowsEverywhereAndOutlastsARestart() throws IOException {
        String[] lines = {"ExpectCron=* * * * * ?", "ExpectMatch=orders_*"};
        start(lines);
        RunningConnector.await("the deadline", () -> connector.status().has(Trouble.Kind.LATE));
        connector.close();
        start(lines);
        connector.write("other.csv", "1");
        connector.fetch("Synchronize");

        assertThat(connector.status().phase()).isEqualTo(TaskStatus.Phase.LATE);
        assertThat(XmlWriter.write(connector.data("Overview"))).contains("no new file that matches orders_*");
        assertThat(connector.text("Metrics")).contains("longshore_trouble{kind=\"late\",task=\"T\"} 1");
    }

    @Test
    void aPatternWithNoDeadlineIsRefused() throws IOException {
        start();
        assertThatThrownBy(() -> start("ExpectMatch=*.csv")).hasMessageContaining("it needs ExpectCron");
    }
}
