package org.longshore.localyarn;

import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A KDC, an HDFS, a ResourceManager, two NodeManagers and a job history server, in one process.
 *
 * <p>Its argument is a folder. There it writes {@code krb5.conf}, keytabs for {@code alice} and for the administrator,
 * {@code hdfs/localhost}, and the site files. Those go in {@code conf}, which must exist and be first on the classpath.
 */
public final class LocalYarn {
    private static final int NODE_MANAGERS = 2;

    private LocalYarn() {}

    public static void main(String[] arguments) {
        try {
            requireOnlyLoopback();
            start(Path.of(arguments[0]).toAbsolutePath());
            System.out.println("The cluster is ready");
        } catch (Exception e) {
            e.printStackTrace();
            // The servers that did start would keep the process alive.
            System.exit(1);
        }
    }

    private static void requireOnlyLoopback() throws IOException {
        for (NetworkInterface found : NetworkInterface.networkInterfaces().toList()) {
            if (!found.isLoopback()) {
                throw new IOException("YARN would listen on " + found.getName()
                        + ". Start it with testbed/local-yarn/isolated/bin/java.");
            }
        }
    }

    private static void start(Path folder) throws Exception {
        // The mini clusters keep their data, and the containers' logs, here.
        System.setProperty("test.build.data", folder.resolve("data").toString());
        SiteFiles site = new SiteFiles(folder, startKdc(folder));
        site.install();
        Configuration settings = serverSettings(folder);
        UserGroupInformation.setConfiguration(settings);

        MiniDFSCluster hdfs = new MiniDFSCluster.Builder(settings).build();
        makeFolders(hdfs.getFileSystem());

        MiniMRYarnCluster yarn = new MiniMRYarnCluster("yarn", NODE_MANAGERS);
        yarn.init(settings);
        yarn.start();
        if (!yarn.waitForNodeManagersToConnect(60_000)) {
            throw new IOException("The NodeManagers did not register");
        }
        site.addAddresses(yarn.getConfig());
    }

    /** Returns the servers' principal. */
    private static String startKdc(Path folder) throws Exception {
        MiniKdc kdc = new MiniKdc(
                MiniKdc.createConf(),
                Files.createDirectories(folder.resolve("kdc")).toFile());
        kdc.start();
        kdc.createPrincipal(folder.resolve("hdfs.keytab").toFile(), "hdfs/localhost", "HTTP/localhost");
        kdc.createPrincipal(folder.resolve("alice.keytab").toFile(), "alice");
        Files.copy(kdc.getKrb5conf().toPath(), folder.resolve("krb5.conf"));
        return "hdfs/localhost@" + kdc.getRealm();
    }

    private static Configuration serverSettings(Path folder) {
        Configuration settings = new HdfsConfiguration(new JobConf());
        for (String key : List.of(
                "dfs.namenode.keytab.file",
                "dfs.datanode.keytab.file",
                "dfs.web.authentication.kerberos.keytab",
                "yarn.resourcemanager.keytab",
                "yarn.nodemanager.keytab",
                "mapreduce.jobhistory.keytab")) {
            settings.set(key, folder.resolve("hdfs.keytab").toString());
        }
        settings.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost");
        settings.setBoolean("dfs.block.access.token.enable", true);
        settings.setBoolean("ignore.secure.ports.for.testing", true);
        settings.setBoolean("dfs.namenode.redundancy.considerLoad", false);

        // Room for an application master and one map, so two maps at once are on different nodes.
        settings.setInt("yarn.minicluster.yarn.nodemanager.resource.memory-mb", SiteFiles.MASTER_MB + SiteFiles.MAP_MB);
        settings.setInt("yarn.scheduler.minimum-allocation-mb", SiteFiles.MASTER_MB);
        settings.set("yarn.scheduler.capacity.root.queues", "default,ingest");
        for (String queue : List.of("default", "ingest")) {
            settings.setInt("yarn.scheduler.capacity.root." + queue + ".capacity", 50);
            settings.setInt("yarn.scheduler.capacity.root." + queue + ".user-limit-factor", 2);
        }
        settings.setInt("yarn.scheduler.capacity.maximum-am-resource-percent", 1);
        settings.setInt("yarn.scheduler.capacity.node-locality-delay", -1);

        settings.setInt("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 100);
        settings.setBoolean("yarn.nodemanager.disk-health-checker.enable", false);
        settings.setBoolean("yarn.nodemanager.container-monitor.enabled", false);
        settings.setInt("yarn.nodemanager.resource-monitor.interval-ms", 0);
        return settings;
    }

    private static void makeFolders(FileSystem hdfs) throws IOException {
        var home = new org.apache.hadoop.fs.Path("/user/alice");
        hdfs.mkdirs(home);
        hdfs.setOwner(home, "alice", null);
        hdfs.setPermission(home, new FsPermission("700"));
        for (String shared : List.of("/tmp", SiteFiles.STAGING, SiteFiles.STAGING + "/history")) {
            FileSystem.mkdirs(hdfs, new org.apache.hadoop.fs.Path(shared), new FsPermission("1777"));
        }
    }
}
