package org.longshore.benchmark;

import java.io.IOException;
import java.nio.file.Path;

/** A way to bring a folder into HDFS. */
interface Contender {
    Run run(Path source) throws IOException;
}
