package org.longshore.hadoop;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.longshore.config.Settings;
import org.longshore.spi.Failure;

/** A task's Hadoop configuration: our defaults, then the cluster's files, then the task's {@code Hadoop.} keys. */
final class ClientConfiguration {
    static final String AUTHENTICATION = "hadoop.security.authentication";

    private static final Pattern NO_CLUSTER = Pattern.compile("(\\w+):(?://)?(/(?!/).*)");
    private static final List<String> SITE_FILES =
            List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml", "ssl-client.xml");
    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            // close() sleeps this long whenever the NameNode has not yet heard of the last block: 400 ms by default,
            // and for up to half of all small files. The sleep doubles, so more tries keep the total patience.
            Map.entry("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10"),
            Map.entry("dfs.client.block.write.locateFollowingBlock.retries", "12"),
            // Larger packets cost less CPU. Fewer of them in flight keeps each stream at 2 MiB.
            Map.entry("dfs.client-write-packet-size", "262144"),
            Map.entry("dfs.client.write.max-packets-in-flight", "8"),
            // The sender waits out an outage, so the client should report one soon.
            Map.entry("ipc.client.connect.max.retries", "1"),
            Map.entry("ipc.client.connect.retry.interval", "100"),
            Map.entry("ipc.client.connect.max.retries.on.timeouts", "1"),
            Map.entry("ipc.client.connect.timeout", "5000"),
            Map.entry("ipc.client.rpc-timeout.ms", "60000"),
            Map.entry("dfs.client.failover.max.attempts", "4"),
            Map.entry("dfs.http.client.failover.max.attempts", "4"),
            // WebHDFS nests its retries, and retries a certificate that it does not trust.
            Map.entry("dfs.http.client.failover.sleep.base.millis", "100"),
            Map.entry("dfs.http.client.retry.max.attempts", "2"),
            Map.entry("dfs.http.client.failover.sleep.max.millis", "500"),
            Map.entry("dfs.client.retry.window.base", "200"),
            // A DataNode that has restarted is otherwise shunned for ten minutes.
            Map.entry("dfs.client.write.exclude.nodes.cache.expiry.interval.millis", "30000"),
            Map.entry("hadoop.kerberos.min.seconds.before.relogin", "1"));

    private ClientConfiguration() {}

    static Configuration of(Settings task) {
        Configuration configuration = ClientLibrary.defaults();
        Configuration site = siteFiles(task);
        DEFAULTS.forEach(configuration::set);
        site.forEach(entry -> configuration.set(entry.getKey(), entry.getValue()));
        // Makes a file's checksum the CRC32C of its bytes, whatever its block size.
        configuration.set("dfs.checksum.combine.mode", "COMPOSITE_CRC");
        // Hadoop's shutdown hook would close the client under writes that are draining.
        configuration.setBoolean("fs.automatic.close", false);
        if (task.find(HadoopSettings.PRINCIPAL).isPresent()) {
            configuration.set(AUTHENTICATION, "kerberos");
        }
        task.family(HadoopSettings.OVERRIDES).forEach(configuration::set);
        return configuration;
    }

    /**
     * An Observer NameNode may not yet know what another client has done, such as a job's worker. With this, a client
     * that reads from observers calls msync before each read. Other clients ignore it.
     */
    static void preventStaleReads(Configuration configuration, URI uri) {
        configuration.set("dfs.client.failover.observer.auto-msync-period." + uri.getHost(), "0ms");
    }

    /**
     * The URI with what Hadoop's tools let a user leave out: the cluster, which is then {@code fs.defaultFS}, and a
     * NameNode's port.
     */
    static String qualify(String uri, Settings task) {
        Matcher noCluster = NO_CLUSTER.matcher(uri);
        RootUri root = RootUri.parse(
                noCluster.matches() ? defaultCluster(noCluster.group(1), task) + noCluster.group(2) : uri);
        String authority = root.fileSystem().getRawAuthority();
        if (root.isNative() && hostOf(authority).equals(authority) && !isNameservice(of(task), authority)) {
            authority += ":8020";
        }
        // The case of a nameservice counts, and that of a host does not.
        return root.fileSystem().getScheme() + "://"
                + (hostOf(authority).equals(authority) ? authority : authority.toLowerCase(Locale.ROOT))
                + root.path();
    }

    private static String defaultCluster(String scheme, Settings task) {
        String cluster = of(task).getTrimmed("fs.defaultFS", "");
        if (!cluster.regionMatches(true, 0, scheme + "://", 0, scheme.length() + 3)) {
            throw new IllegalArgumentException("it names no cluster, and fs.defaultFS is " + cluster
                    + "; name the NameNode, as in " + scheme + "://namenode:PORT/data, or set HADOOP_CONF_DIR");
        }
        return RootUri.parse(cluster).fileSystem().toString();
    }

    private static boolean isNameservice(Configuration configuration, String name) {
        return configuration.get("dfs.ha.namenodes." + name) != null
                || configuration.get("dfs.client.failover.proxy.provider." + name) != null
                || configuration.getTrimmedStringCollection("dfs.nameservices").contains(name);
    }

    private static Configuration siteFiles(Settings task) {
        Configuration site = new Configuration(false);
        Path folder = task.find(HadoopSettings.CONF_DIRECTORY)
                .or(() -> Optional.ofNullable(System.getenv("HADOOP_CONF_DIR"))
                        .filter(name -> !name.isEmpty())
                        .map(Path::of))
                .orElse(null);
        if (folder == null) {
            return site;
        }
        if (SITE_FILES.stream().noneMatch(name -> Files.exists(folder.resolve(name)))) {
            throw Failure.invalid(
                    folder + " has no core-site.xml or hdfs-site.xml; correct HadoopConfDirectory or HADOOP_CONF_DIR");
        }
        for (Path file :
                SITE_FILES.stream().map(folder::resolve).filter(Files::exists).toList()) {
            try {
                site.addResource(file.toUri().toURL());
                site.size();
            } catch (IOException | RuntimeException e) {
                throw Failure.invalid("cannot read " + file + ": " + Failure.reasonOf(e));
            }
        }
        return site;
    }

    /** The hosts of the NameNodes. For a nameservice, fails with the first key that it lacks. */
    static List<String> nameNodes(Configuration configuration, URI uri) {
        String name = uri.getAuthority();
        String members = "dfs.ha.namenodes." + name;
        String provider = "dfs.client.failover.proxy.provider." + name;
        if (!isNameservice(configuration, name) || uri.getPort() >= 0) {
            return List.of(hostOf(name));
        }
        String addressKey = switch (uri.getScheme()) {
            case "webhdfs" -> "dfs.namenode.http-address.";
            case "swebhdfs" -> "dfs.namenode.https-address.";
            default -> "dfs.namenode.rpc-address.";
        };
        required(configuration, "dfs.nameservices", name);
        if (!configuration.getTrimmedStringCollection("dfs.nameservices").contains(name)) {
            throw Failure.invalid(
                    "dfs.nameservices does not list " + name + "; add it there, with a comma between names");
        }
        required(configuration, members, name);
        if (uri.getScheme().equals("hdfs")) {
            required(configuration, provider, name);
        }
        return configuration.getTrimmedStringCollection(members).stream()
                .map(member -> hostOf(required(configuration, addressKey + name + "." + member, name)))
                .distinct()
                .toList();
    }

    private static String hostOf(String address) {
        return address.replaceFirst(":[0-9]+$", "");
    }

    private static String required(Configuration configuration, String key, String nameservice) {
        String value = configuration.getTrimmed(key, "");
        if (value.isEmpty()) {
            throw Failure.invalid("the nameservice " + nameservice + " lacks the key " + key
                    + "; add it to hdfs-site.xml in HadoopConfDirectory, or set Hadoop." + key + "=");
        }
        return value;
    }
}
