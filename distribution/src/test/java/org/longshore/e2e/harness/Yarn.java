package org.longshore.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ContainerReport;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Program;

/**
 * YARN with two NodeManagers, and its HDFS, with Kerberos, in their own process. A test that uses it needs the tag
 * {@code yarn}, which gives it a JVM with only loopback. That whole JVM is logged in as the cluster's administrator.
 */
public final class Yarn implements AutoCloseable {
    private final Site site = new Site();
    private final Path folder = site.folder("cluster");
    private final Program cluster;
    private final YarnClient client;
    private final FileSystem hdfs;

    public Yarn() throws IOException {
        assertThat(NetworkInterface.networkInterfaces().map(NetworkInterface::getName))
                .as("the network interfaces, on all of which YARN will listen. Run this test with mvn -Pfull verify")
                .containsExactly("lo");
        cluster = site.start(new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-cp",
                site.folder("cluster/conf")
                        + File.pathSeparator
                        + Launcher.home().resolve("testbed/local-yarn/target/local-yarn.jar"),
                "org.longshore.localyarn.LocalYarn",
                folder.toString()));
        cluster.awaitReady("YARN", () -> cluster.output().contains("The cluster is ready"));

        Configuration settings = new Configuration();
        for (String name : List.of("core", "hdfs", "yarn")) {
            settings.addResource(
                    folder.resolve("conf/" + name + "-site.xml").toUri().toURL());
        }
        System.setProperty(
                "java.security.krb5.conf", folder.resolve("krb5.conf").toString());
        UserGroupInformation.setConfiguration(settings);
        UserGroupInformation.loginUserFromKeytab(
                "hdfs/localhost", folder.resolve("hdfs.keytab").toString());
        hdfs = FileSystem.newInstance(settings);
        client = YarnClient.createYarnClient();
        client.init(settings);
        client.start();
    }

    public FileSystem hdfs() {
        return hdfs;
    }

    /** The lines that let a Hadoop task use this cluster as alice, who is no administrator. */
    public String taskLines() {
        return """
                HadoopConfDirectory=%s
                KerberosPrincipal=alice
                KerberosKeytab=%s""".formatted(folder.resolve("conf"), folder.resolve("alice.keytab"));
    }

    /** {@code longshore hadoop COMMAND CONFIG}, with this realm's krb5.conf. */
    public ProcessBuilder command(String command, Connector hadoop) {
        ProcessBuilder process = Launcher.command("hadoop", command, hadoop.config());
        process.environment().put("KRB5_CONFIG", folder.resolve("krb5.conf").toString());
        return process;
    }

    /** Every job there has been, oldest first. */
    public List<ApplicationReport> jobs() throws IOException, YarnException {
        return client.getApplications().stream()
                .sorted(Comparator.comparing(ApplicationReport::getApplicationId))
                .toList();
    }

    /** The nodes that run one of the job's maps now. */
    public Set<NodeId> nodesWithMaps(ApplicationReport job) throws IOException, YarnException {
        var attempt = client.getApplicationAttemptReport(job.getCurrentApplicationAttemptId());
        return client.getContainers(attempt.getApplicationAttemptId()).stream()
                .filter(container -> !container.getContainerId().equals(attempt.getAMContainerId()))
                .map(ContainerReport::getAssignedNode)
                .collect(Collectors.toSet());
    }

    /** The JVMs of the task attempts that run now. */
    public List<ProcessHandle> attempts() {
        return running("org.apache.hadoop.mapred.YarnChild");
    }

    public List<ProcessHandle> masters() {
        return running("org.apache.hadoop.mapreduce.v2.app.MRAppMaster");
    }

    private List<ProcessHandle> running(String mainClass) {
        return processes().stream().filter(process -> runs(process, mainClass)).toList();
    }

    // ProcessHandle gives no arguments for a command line as long as a container's.
    private static boolean runs(ProcessHandle process, String mainClass) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"))
                    .contains("\0" + mainClass + "\0");
        } catch (IOException ended) {
            return false;
        }
    }

    private List<ProcessHandle> processes() {
        return ProcessHandle.of(cluster.pid()).stream()
                .flatMap(ProcessHandle::descendants)
                .toList();
    }

    /** Kills what a test has left running, so that the next has room. */
    public void killJobs() throws IOException, YarnException {
        for (ApplicationReport job : jobs()) {
            client.killApplication(job.getApplicationId());
        }
        // A master that has finished lingers for five seconds.
        masters().forEach(ProcessHandle::destroyForcibly);
        Await.until(
                "the containers to end", () -> attempts().isEmpty() && masters().isEmpty());
    }

    @Override
    public void close() throws IOException {
        client.stop();
        hdfs.close();
        // Containers would outlive the cluster, which takes long to stop in good order.
        List<ProcessHandle> containers = processes();
        cluster.kill();
        containers.forEach(ProcessHandle::destroyForcibly);
        try {
            keepLogs();
        } finally {
            site.close();
        }
    }

    private void keepLogs() throws IOException {
        StringBuilder logs = new StringBuilder(cluster.output());
        try (var files = Files.find(
                folder, Integer.MAX_VALUE, (file, attributes) -> file.endsWith("syslog") || file.endsWith("stderr"))) {
            for (Path file : files.sorted(
                            Comparator.comparing(log -> log.getParent().getFileName()))
                    .toList()) {
                logs.append("\n==> ")
                        .append(folder.relativize(file))
                        .append('\n')
                        .append(Files.readString(file));
            }
        }
        Files.writeString(Launcher.home().resolve("distribution/target/yarn.log"), logs);
    }
}
