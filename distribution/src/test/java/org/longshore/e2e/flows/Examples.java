package org.longshore.e2e.flows;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Ports;

/** Runs copies of the example configs, so that their state is not written into the checkout. */
final class Examples {
    private final Site site;
    private final int hadoopPort = Ports.free();
    private final int filesystemPort = Ports.free();
    private final HdfsFolder top = Shared.hdfs().newFolder();

    Examples(Site site, String... files) throws IOException {
        this.site = site;
        for (String file : files) {
            site.write(file, Files.readString(Launcher.home().resolve("config").resolve(file)));
        }
    }

    /** A folder that the examples have at the top of HDFS. */
    HdfsFolder hdfs(String path) {
        return top.hdfs().folder(top.path() + path);
    }

    ProcessBuilder command(Object... arguments) {
        ProcessBuilder process = Launcher.command(arguments);
        process.environment()
                .putAll(Map.of(
                        "HDFS_URI", top.uri(),
                        "HADOOP_PORT", String.valueOf(hadoopPort),
                        "FILESYSTEM_PORT", String.valueOf(filesystemPort)));
        return process;
    }

    void serveHadoop(String config) {
        site.serve(command("hadoop", "serve", config), hadoopPort);
    }

    void serveFilesystem(String config, Map<String, String> environment) {
        ProcessBuilder process = command("filesystem", "serve", config);
        process.environment().putAll(environment);
        site.serve(process, filesystemPort);
    }
}
