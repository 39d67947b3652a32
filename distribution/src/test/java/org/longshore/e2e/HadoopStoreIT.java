package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.longshore.config.Config;
import org.longshore.config.Settings;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.hadoop.HadoopConnector;
import org.longshore.spi.Attributes;
import org.longshore.spi.Connector;
import org.longshore.spi.Metadata;
import org.longshore.spi.Staged;
import org.longshore.spi.StagingStore;
import org.longshore.spi.StoreContract;

class HadoopStoreIT extends StoreContract {
    @Override
    protected Connector connector() {
        return new HadoopConnector();
    }

    @Override
    protected String taskLines(Path scratch) {
        return "BlockSize=1MB\nFileSystemRootUri=" + Shared.hdfs().newFolder().uri();
    }

    @Test
    void aFileHasItsGroupBeforeItHasAnyBytes(@TempDir Path scratch) throws IOException {
        HdfsFolder folder = Shared.hdfs().newFolder();
        Path config = Files.writeString(
                scratch.resolve("group.cfg"),
                "[Task]\nProxyUser=hdfs\nGroup=analysts\nFileSystemRootUri=" + folder.uri());
        Settings task = new Settings(Config.read(config), "Task");
        try (StagingStore hdfs = (StagingStore) connector().open(task)) {
            Staged file = hdfs.stage(
                    hdfs.namespace().roots().get(0).child("part"),
                    new Attributes(0640, new Metadata(null, null, List.of()), false, task));
            file.write(new byte[1], 0, 1);
            String group =
                    Shared.hdfs().superuser().getFileStatus(folder.file("part")).getGroup();
            file.abort();

            assertThat(group).isEqualTo("analysts");
        }
    }
}
