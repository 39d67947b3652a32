package org.longshore.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Ports;
import org.longshore.tools.process.Program;

/**
 * The nameservice {@code prod}, with Kerberos, two NameNodes, HTTPS and a key provider, in its own process. It needs
 * {@code -Pfull}. The users alice and bob have keytabs, and alice may act as carol.
 */
public final class SecureHdfs implements AutoCloseable {
    /** The most that a brief ticket can last, with every renewal. */
    public static final Duration RENEWABLE_LIFE = Duration.ofSeconds(8);

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final Site site = new Site();
    private final Path folder = site.folder("cluster");
    private final int port = Ports.free();

    public SecureHdfs() {
        Path build = Launcher.home().resolve("testbed/local-hdfs/target");
        Program cluster = site.start(new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                String.join(
                        File.pathSeparator,
                        folder.toString(),
                        build + "/test-classes",
                        build + "/classes",
                        build + "/test-lib/*"),
                "org.longshore.localhdfs.SecureCluster",
                folder.toString(),
                String.valueOf(port)));
        cluster.awaitReady("the secure cluster", () -> cluster.output().contains("The cluster is ready"));
    }

    public Path siteFiles() {
        return folder.resolve("conf");
    }

    public Path keytab(String user) {
        return folder.resolve(user + ".keytab");
    }

    /** {@code longshore hadoop COMMAND CONFIG}, with this realm's krb5.conf and the given ticket cache. */
    public ProcessBuilder command(String command, Connector hadoop, Path ticketCache) {
        return inRealm(Launcher.command("hadoop", command, hadoop.config()), ticketCache);
    }

    /** The same for any command. */
    public ProcessBuilder inRealm(ProcessBuilder process, Path ticketCache) {
        process.environment().put("KRB5_CONFIG", folder.resolve("krb5.conf").toString());
        process.environment().put("KRB5CCNAME", "FILE:" + ticketCache);
        return process;
    }

    /** Creates a folder that no other test uses, and returns its path. */
    public String newFolder(String owner) {
        String path = "/" + UUID.randomUUID();
        mkdir(path, owner);
        return path;
    }

    /** Creates a folder that only its owner can enter. */
    public void mkdir(String path, String owner) {
        administer("mkdir", path, owner);
    }

    /** Makes an empty folder an encryption zone, as {@code hdfs crypto -createZone} does. */
    public void encrypt(String path) {
        administer("encrypt", path);
    }

    /** Makes tickets last seconds, which a slow start can outlast. It is only for tests of expiry. */
    public void issueBriefTickets() {
        administer("tickets", "BRIEF");
    }

    public void issueUsualTickets() {
        administer("tickets", "USUAL");
    }

    /** Puts a ticket for alice in the cache. */
    public void kinit(Path cache, Duration life) {
        administer("kinit", cache.toString(), String.valueOf(life.toSeconds()));
    }

    /** Stops the active NameNode for good, and makes the other one active. */
    public void failOver() {
        administer("stop-active");
    }

    public int countFiles(String path) {
        return Integer.parseInt(administer("count", path));
    }

    /** The owner, and then " encrypted" if it is. */
    public String describe(String path) {
        return administer("stat", path);
    }

    /** The text of every file below a folder, hidden ones too, as the superuser reads it. */
    public Map<String, String> texts(String path) throws IOException {
        Path copy = site.path("copy-" + UUID.randomUUID());
        administer("get", path, copy.toString());
        Map<String, String> texts = new TreeMap<>();
        try (Stream<Path> files = Files.walk(copy)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                texts.put(copy.relativize(file).toString(), Files.readString(file));
            }
        }
        return texts;
    }

    private String administer(String... words) {
        HttpResponse<String> response = HTTP.sendAsync(
                        HttpRequest.newBuilder(URI.create("http://localhost:" + port))
                                .POST(HttpRequest.BodyPublishers.ofString(String.join("\n", words)))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    @Override
    public void close() {
        site.close();
    }
}
