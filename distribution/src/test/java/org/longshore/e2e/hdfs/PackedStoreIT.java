package org.longshore.e2e.hdfs;

import java.nio.file.Path;
import org.longshore.e2e.harness.Shared;
import org.longshore.hadoop.HadoopConnector;
import org.longshore.spi.Connector;
import org.longshore.spi.StoreContract;

class PackedStoreIT extends StoreContract {
    @Override
    protected Connector connector() {
        return new HadoopConnector();
    }

    @Override
    protected String taskLines(Path scratch) {
        return "Pack=Tar\nBlockSize=1MB\nFileSystemRootUri="
                + Shared.hdfs().newFolder().uri();
    }
}
