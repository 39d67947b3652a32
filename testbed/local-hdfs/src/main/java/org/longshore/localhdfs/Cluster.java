package org.longshore.localhdfs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** Hadoop's own NameNode and one DataNode, in this process. */
record Cluster(NameNode nameNode, DataNode dataNode) {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String NAME_DIRECTORY = "dfs.namenode.name.dir";
    private static final Duration SAFE_MODE_PATIENCE = Duration.ofMinutes(2);

    /** Returns once files can be written. */
    static Cluster start(DataFolder data, int port, int httpPort, Map<String, String> overrides)
            throws IOException, InterruptedException {
        Configuration settings = settings(data, port, httpPort);
        overrides.forEach(settings::set);
        // Without this, the second daemon in a JVM fails to register its metrics.
        DefaultMetricsSystem.setMiniClusterMode(true);
        if (Files.notExists(data.nameNode())) {
            format(data, settings);
        }
        Cluster cluster = new Cluster(
                NameNode.createNameNode(new String[0], new Configuration(settings)),
                DataNode.createDataNode(new String[0], new Configuration(settings)));
        cluster.awaitWritable();
        return cluster;
    }

    private static Configuration settings(DataFolder data, int port, int httpPort) {
        Configuration settings = new HdfsConfiguration();
        settings.set("fs.defaultFS", "hdfs://" + LOOPBACK + ":" + port);
        settings.set("dfs.namenode.http-address", LOOPBACK + ":" + httpPort);
        settings.set("dfs.datanode.hostname", LOOPBACK);
        settings.set("dfs.datanode.address", LOOPBACK + ":0");
        settings.set("dfs.datanode.ipc.address", LOOPBACK + ":0");
        settings.set("dfs.datanode.http.address", LOOPBACK + ":0");

        // Hadoop parses the first as a URI and the second as a plain path.
        settings.set(NAME_DIRECTORY, data.nameNode().toUri().toString());
        settings.set("dfs.datanode.data.dir", data.dataNode().toString());
        settings.set("hadoop.tmp.dir", data.scratch().toString());
        settings.set("hadoop.http.temp.dir", data.scratch().resolve("http").toString());

        // With one DataNode, there is nowhere else to write and nobody else to wait for.
        settings.setInt("dfs.replication", 1);
        settings.setBoolean("dfs.namenode.redundancy.considerLoad", false);
        settings.setInt("dfs.namenode.safemode.min.datanodes", 1);
        settings.setInt("dfs.namenode.safemode.extension", 0);
        settings.setInt("dfs.heartbeat.interval", 1);
        return settings;
    }

    /** Formats aside and renames, so that a crash cannot leave half a NameNode folder. */
    private static void format(DataFolder data, Configuration settings) throws IOException {
        Path fresh = data.scratch().resolve("namenode");
        Configuration aside = new Configuration(settings);
        aside.set(NAME_DIRECTORY, fresh.toUri().toString());
        NameNode.format(aside);
        Files.move(fresh, data.nameNode(), StandardCopyOption.ATOMIC_MOVE);
    }

    private void awaitWritable() throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(SAFE_MODE_PATIENCE);
        while (nameNode.isInSafeMode() || !hasReportedSpace()) {
            if (!dataNode.isDatanodeUp()) {
                throw new IOException("the DataNode stopped");
            }
            if (Instant.now().isAfter(deadline)) {
                throw new IOException(nameNode.getNamesystem().getSafemode());
            }
            Thread.sleep(20);
        }
    }

    /** A DataNode is given blocks only after its first heartbeat. */
    private boolean hasReportedSpace() {
        return nameNode.getNamesystem().getCapacityTotal() > 0;
    }
}
