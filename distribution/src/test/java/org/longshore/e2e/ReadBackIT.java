package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.demo.ReadBack;

/** The demo, the benchmark and the other tests all trust this comparison. */
class ReadBackIT {
    @AutoClose
    private final Site site = new Site();

    @Test
    void findsEveryKindOfDifference() throws IOException {
        HdfsFolder copy = Shared.hdfs().newFolder();
        String chunk = "x".repeat(64 * 1024);
        for (String name : List.of("same", "last-byte", "longer", "shorter", "absent")) {
            site.write("source/" + name, chunk + "a");
        }
        copy.write("same", chunk + "a");
        copy.write("last-byte", chunk + "b");
        copy.write("longer", chunk + "aa");
        copy.write("shorter", chunk);
        copy.write(".hidden", "");

        ReadBack readBack = ReadBack.compare(site.path("source"), Shared.hdfs().uri(), copy.path());

        assertThat(readBack.identical()).isEqualTo(1);
        assertThat(readBack.differences())
                .containsExactlyInAnyOrder(
                        "altered: last-byte",
                        "altered: longer",
                        "altered: shorter",
                        "missing: absent",
                        "extra: .hidden");
    }
}
