package org.longshore.localhdfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.crypto.key.KeyProviderFactory;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.client.CreateEncryptionZoneFlag;
import org.apache.hadoop.hdfs.client.HdfsAdmin;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A cluster as production has it, for the end-to-end tests: Kerberos, two NameNodes, HTTPS and a key provider.
 *
 * <p>Its arguments are a folder, where it writes what clients need, and a loopback port, where it takes an
 * administrator's commands: a POST with one word on each line.
 */
public final class SecureCluster {
    private static final String PASSWORD = "changeit";
    private static final String KEY = "zone-key";

    private final Path folder;
    private final Realm realm;
    private final MiniDFSCluster cluster;
    private int active;

    public static void main(String[] arguments) throws Exception {
        SecureCluster secure = new SecureCluster(Path.of(arguments[0]));
        HttpServer commands = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[1])), 0);
        commands.createContext("/", secure::answer);
        commands.start();
        System.out.println("The cluster is ready");
    }

    private SecureCluster(Path folder) throws Exception {
        this.folder = folder;
        realm = new Realm(folder);
        makeCertificate();
        Configuration settings = serverSettings();
        UserGroupInformation.setConfiguration(settings);
        KeyProvider keys = KeyProviderFactory.get(URI.create(keyProvider()), settings);
        keys.createKey(KEY, KeyProvider.options(settings));
        keys.flush();
        cluster = new MiniDFSCluster.Builder(settings, folder.resolve("data").toFile())
                .nnTopology(MiniDFSNNTopology.simpleHATopology())
                .build();
        cluster.transitionToActive(active);
        writeSiteFiles();
    }

    private void makeCertificate() throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", keyStore()));
        command.addAll(
                List.of(("-genkeypair -keyalg EC -dname CN=localhost -ext san=dns:localhost,ip:127.0.0.1 -storepass "
                                + PASSWORD)
                        .split(" ")));
        if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
            throw new IOException("keytool failed");
        }
    }

    private String keyStore() {
        return folder.resolve("localhost.p12").toString();
    }

    private String keyProvider() {
        return "jceks://file" + folder.resolve("keys.jceks").toUri().getRawPath();
    }

    private Configuration sharedSettings() {
        Configuration settings = new Configuration(false);
        settings.set("hadoop.security.authentication", "kerberos");
        settings.set("hadoop.rpc.protection", "privacy");
        settings.set("hadoop.security.key.provider.path", keyProvider());
        settings.set("dfs.data.transfer.protection", "privacy");
        settings.set("dfs.namenode.kerberos.principal", "hdfs/localhost@" + Realm.NAME);
        settings.set("dfs.datanode.kerberos.principal", "hdfs/localhost@" + Realm.NAME);
        settings.setInt("dfs.replication", 1);
        return settings;
    }

    private Configuration serverSettings() {
        Configuration settings = new HdfsConfiguration();
        sharedSettings().forEach(entry -> settings.set(entry.getKey(), entry.getValue()));
        String keytab = realm.keytab("hdfs").toString();
        settings.set("dfs.namenode.keytab.file", keytab);
        settings.set("dfs.datanode.keytab.file", keytab);
        for (String web : List.of("dfs.web", "hadoop.http")) {
            settings.set(web + ".authentication.kerberos.principal", "HTTP/localhost@" + Realm.NAME);
            settings.set(web + ".authentication.kerberos.keytab", keytab);
        }
        settings.set("hadoop.http.authentication.type", "kerberos");
        settings.setBoolean("dfs.block.access.token.enable", true);
        settings.set("hadoop.proxyuser.alice.users", "carol");
        settings.set("hadoop.proxyuser.alice.hosts", "*");

        settings.set("dfs.http.policy", "HTTPS_ONLY");
        settings.set("dfs.namenode.https-address", "localhost:0");
        settings.set("dfs.datanode.https.address", "localhost:0");
        settings.set("dfs.https.server.keystore.resource", "ssl-server.xml");
        settings.set("hadoop.tmp.dir", folder.resolve("scratch").toString());

        settings.setBoolean("dfs.ha.standby.checkpoints", false);
        settings.setInt("dfs.ha.log-roll.period", -1);
        settings.setInt("dfs.heartbeat.interval", 1);
        settings.setBoolean("dfs.namenode.redundancy.considerLoad", false);

        // Hadoop reads this file from the classpath, which the folder is on.
        Configuration tls = new Configuration(false);
        tls.set("ssl.server.keystore.location", keyStore());
        tls.set("ssl.server.keystore.password", PASSWORD);
        tls.set("ssl.server.keystore.keypassword", PASSWORD);
        write(tls, "ssl-server.xml");
        return settings;
    }

    private void writeSiteFiles() throws IOException {
        Files.createDirectory(folder.resolve("conf"));
        Configuration core = sharedSettings();
        // Only a new connection shows its ticket, so none is kept for long.
        core.setInt("ipc.client.connection.maxidletime", 200);
        write(core, "conf/core-site.xml");

        Configuration hdfs = new Configuration(false);
        hdfs.set("dfs.nameservices", "prod");
        hdfs.set("dfs.ha.namenodes.prod", "nn0,nn1");
        hdfs.set(
                "dfs.client.failover.proxy.provider.prod",
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
        for (int i = 0; i < 2; i++) {
            hdfs.set("dfs.namenode.rpc-address.prod.nn" + i, "localhost:" + cluster.getNameNodePort(i));
            hdfs.set(
                    "dfs.namenode.https-address.prod.nn" + i,
                    "localhost:" + cluster.getNameNode(i).getHttpsAddress().getPort());
        }
        write(hdfs, "conf/hdfs-site.xml");

        Configuration tls = new Configuration(false);
        tls.set("ssl.client.truststore.location", keyStore());
        tls.set("ssl.client.truststore.password", PASSWORD);
        write(tls, "conf/ssl-client.xml");
    }

    private void write(Configuration settings, String name) {
        try (Writer file = Files.newBufferedWriter(folder.resolve(name))) {
            settings.writeXml(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void answer(HttpExchange exchange) throws IOException {
        int status = 200;
        String reply;
        try {
            reply = run(new String(exchange.getRequestBody().readAllBytes(), UTF_8)
                    .lines()
                    .toList());
        } catch (Exception e) {
            status = 500;
            reply = e.toString();
        }
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(reply.getBytes(UTF_8));
        exchange.close();
    }

    private String run(List<String> words) throws Exception {
        DistributedFileSystem hdfs = cluster.getFileSystem(active);
        var path = new org.apache.hadoop.fs.Path(words.size() > 1 ? words.get(1) : "/");
        switch (words.get(0)) {
            case "mkdir" -> {
                hdfs.mkdirs(path);
                hdfs.setPermission(path, new FsPermission("700"));
                hdfs.setOwner(path, words.get(2), null);
            }
            case "encrypt" ->
                new HdfsAdmin(hdfs.getUri(), hdfs.getConf())
                        .createEncryptionZone(path, KEY, EnumSet.of(CreateEncryptionZoneFlag.PROVISION_TRASH));
            case "get" -> hdfs.copyToLocalFile(false, path, new org.apache.hadoop.fs.Path(words.get(2)), true);
            case "count" -> {
                return String.valueOf(hdfs.getContentSummary(path).getFileCount());
            }
            case "stat" -> {
                FileStatus status = hdfs.getFileStatus(path);
                return status.getOwner() + (status.isEncrypted() ? " encrypted" : "");
            }
            case "tickets" -> realm.issue(Realm.Tickets.valueOf(words.get(1)));
            case "kinit" -> realm.kinit(Path.of(words.get(1)), Integer.parseInt(words.get(2)));
            case "stop-active" -> {
                cluster.shutdownNameNode(active);
                active = 1 - active;
                cluster.transitionToActive(active);
            }
            default -> throw new IllegalArgumentException("unknown command " + words);
        }
        return "";
    }
}
