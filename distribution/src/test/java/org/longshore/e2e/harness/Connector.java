package org.longshore.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.longshore.tools.demo.ConnectorServer;
import org.longshore.tools.demo.SyncCounts;
import org.longshore.tools.process.Outcome;
import org.longshore.tools.process.Ports;

/** One connector's config file, with its own port and state, and all that can be done with it. */
public final class Connector {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Set<String> UNFINISHED = Set.of("Queued", "Processing");

    private final Site site;
    private final String kind;
    private final int port = Ports.free();
    private final Path config;
    private final ConnectorServer server;

    Connector(Site site, String kind, String sections) {
        this.site = site;
        this.kind = kind;
        this.config = site.write(kind + "-" + port + ".cfg", """
                [Server]
                Port=%1$s
                [Connector]
                DatastoreDirectory=state/%1$s
                %2$s""".formatted(port, sections));
        this.server = new ConnectorServer(site.workspace(), kind, config, port);
    }

    public int port() {
        return port;
    }

    public Path config() {
        return config;
    }

    /** Starts {@code serve}, or starts it again, and returns once it answers. */
    public Connector serve() {
        server.start();
        return this;
    }

    public void stop() {
        server.program().stop();
    }

    public void kill() {
        server.program().kill();
    }

    public long pid() {
        return server.program().pid();
    }

    /** What the latest {@code serve} has printed. */
    public String output() {
        return server.program().output();
    }

    /** Runs {@code longshore KIND COMMAND CONFIG ARGUMENTS} to its end. */
    public Outcome run(String command, Object... arguments) {
        return site.longshore(Stream.concat(Stream.of(kind, command, config), Stream.of(arguments))
                .toArray());
    }

    /** Runs {@code sync --json}, which must succeed. */
    public SyncCounts sync(String... arguments) {
        return syncExpecting(0, arguments);
    }

    public SyncCounts syncExpecting(int exitCode, String... arguments) {
        Outcome sync = run(
                "sync", Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray());
        assertThat(sync.exitCode()).as(sync.output()).isEqualTo(exitCode);
        return SyncCounts.of(sync);
    }

    /** Sends {@code GET /action=NAME&…}. Each parameter is a {@code Name=value} that is not yet encoded. */
    public Reply action(String name, String... parameters) {
        return send(request("/" + encode("action=" + name) + (parameters.length == 0 ? "" : "&" + encode(parameters))));
    }

    /** A request to this connector, for tests that choose its form themselves. */
    public HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(URI.create("http://localhost:" + port + target));
    }

    public Reply send(HttpRequest.Builder request) {
        HttpResponse<String> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new Reply(response.body());
    }

    public Reply queueStatus(String token) {
        return action("QueueInfo", "QueueName=Fetch", "QueueAction=getStatus", "Token=" + token);
    }

    /** The status of a queued action, once it has ended one way or another. */
    public Reply awaitEnd(String token) {
        Await.until(
                "the end of action " + token,
                () -> !UNFINISHED.contains(queueStatus(token).text("//status")));
        return queueStatus(token);
    }

    /** Form-encodes {@code Name=value} pairs. */
    public static String encode(String... parameters) {
        return Stream.of(parameters)
                .map(parameter -> parameter.split("=", 2))
                .map(pair -> pair[0] + "=" + URLEncoder.encode(pair[1], UTF_8))
                .collect(Collectors.joining("&"));
    }
}
