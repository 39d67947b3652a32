package org.longshore.e2e.flows;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.e2e.harness.Outcomes;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Outcome;

class FlowSettingsIT {
    @AutoClose
    private final Site site = new Site();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ControlFile=done | {name}
            ControlCheck=md5 | set ControlFile
            SuccessMarker=done | starts with _
            MoveAfterIngest=archive;DeleteAfterIngest=True | both moved and deleted
            MoveAfterIngest=docs | a folder to itself
            Command=date | OnFinishCommand
            """)
    void aMistakeIsRefusedBeforeAnythingRuns(String lines, String advice) {
        Path source = site.write("docs/a", "kept");

        Outcome sync = site.filesystem(
                        source.getParent(), Flows.HADOOP, Shared.hdfs().newFolder(), lines.split(";", -1))
                .run("sync");

        Outcomes.assertFails(sync, 2, advice);
        assertThat(source).hasContent("kept");
    }
}
