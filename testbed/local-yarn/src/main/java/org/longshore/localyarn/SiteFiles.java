package org.longshore.localyarn;

import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/**
 * What an administrator would hand to clients. It is not the mini cluster's own configuration, under which a
 * container gets the whole classpath of whoever submits the job.
 */
record SiteFiles(Path folder, String principal) {
    static final int MASTER_MB = 512;
    static final int MAP_MB = 1024;
    static final String STAGING = "/tmp/staging";

    private static final List<String> ADDRESSES = List.of(
            "fs.defaultFS",
            "yarn.resourcemanager.address",
            "yarn.resourcemanager.scheduler.address",
            "mapreduce.jobhistory.address",
            "mapreduce.jobhistory.webapp.address");
    private static final Pattern TEST_JAR = Pattern.compile("-tests\\.jar|^(junit|opentest4j|apiguardian|hadoop-mini)");

    /** Writes all but the addresses, which are known only once the servers are up. */
    void install() throws IOException {
        installJars();
        write(settings());
    }

    void addAddresses(Configuration running) throws IOException {
        Map<String, String> settings = settings();
        ADDRESSES.forEach(key -> settings.put(key, running.get(key)));
        write(settings);
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>();
        settings.put("hadoop.tmp.dir", folder.resolve("scratch").toString());
        settings.put("hadoop.security.authentication", "kerberos");
        settings.put("dfs.data.transfer.protection", "authentication");
        settings.put("dfs.replication", "1");
        for (String server : List.of(
                "dfs.namenode.kerberos",
                "dfs.datanode.kerberos",
                "yarn.resourcemanager",
                "yarn.nodemanager",
                "mapreduce.jobhistory")) {
            settings.put(server + ".principal", principal);
        }

        settings.put("mapreduce.framework.name", "yarn");
        settings.put("yarn.app.mapreduce.am.staging-dir", STAGING);
        settings.put("yarn.app.mapreduce.am.resource.mb", String.valueOf(MASTER_MB));
        settings.put("mapreduce.map.memory.mb", String.valueOf(MAP_MB));
        settings.put("mapreduce.client.submit.file.replication", "1");
        String classpath = folder.resolve("conf") + "," + folder.resolve("jars") + "/*";
        settings.put("yarn.application.classpath", classpath);
        settings.put("mapreduce.application.classpath", classpath);

        // A container lives for seconds, so a quick start matters most.
        String jvm = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.security.krb5.conf="
                + folder.resolve("krb5.conf");
        settings.put("yarn.app.mapreduce.am.admin-command-opts", jvm);
        settings.put("mapreduce.admin.map.child.java.opts", jvm);
        settings.put("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", "100");
        settings.put("yarn.app.mapreduce.client.job.retry-interval", "200");
        settings.put("mapreduce.client.completion.pollinterval", "200");
        settings.put("mapreduce.client.progressmonitor.pollinterval", "200");
        settings.put("mapreduce.task.progress-report.interval", "500");
        return settings;
    }

    private void write(Map<String, String> settings) throws IOException {
        Map<String, Configuration> files = new TreeMap<>();
        settings.forEach((key, value) -> files.computeIfAbsent(fileOf(key), name -> new Configuration(false))
                .set(key, value));
        for (var file : files.entrySet()) {
            try (Writer xml = Files.newBufferedWriter(folder.resolve("conf").resolve(file.getKey()))) {
                file.getValue().writeXml(xml);
            }
        }
    }

    private static String fileOf(String key) {
        if (key.contains("mapreduce.")) {
            return "mapred-site.xml";
        }
        if (key.startsWith("yarn.")) {
            return "yarn-site.xml";
        }
        return key.startsWith("dfs.") ? "hdfs-site.xml" : "core-site.xml";
    }

    /** Links Hadoop's jars into the folder, without those that only a mini cluster has. */
    private void installJars() throws IOException {
        Path installed = Files.createDirectories(folder.resolve("jars"));
        Path program = Path.of(URI.create(SiteFiles.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(program.resolveSibling("lib"))) {
            for (Path jar : jars) {
                if (!TEST_JAR.matcher(jar.getFileName().toString()).find()) {
                    Files.createSymbolicLink(installed.resolve(jar.getFileName()), jar);
                }
            }
        }
    }
}
