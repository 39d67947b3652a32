package org.longshore.e2e.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.longshore.e2e.harness.HdfsFolder;

/**
 * Stands in for HttpFS, in front of a real NameNode's WebHDFS. Like HttpFS it knows no {@code renameoptions}, so HDFS
 * does its old kind of rename, which answers true or false.
 */
final class Gateway implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final HdfsFolder folder;
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Map<String, Answer> refusals = new ConcurrentHashMap<>();

    private record Answer(int status, String type, String body) {}

    Gateway(HdfsFolder folder) throws IOException {
        this.folder = folder;
        server.createContext("/", this::handle);
        server.start();
    }

    String uri() {
        return "webhdfs://127.0.0.1:" + server.getAddress().getPort() + folder.path();
    }

    /** Each as its operation and path, such as {@code OPEN /a}. */
    List<String> requests() {
        return requests;
    }

    /** From now on, answers the operation as a Hadoop server that threw this. */
    void refuse(String operation, String exception, String message) {
        refusals.put(operation, new Answer(403, "application/json", """
                {"RemoteException":{"javaClassName":"%s","message":"%s"}}""".formatted(exception, message)));
    }

    /** From now on, answers the operation as a proxy that knows nothing of Hadoop. */
    void refuse(String operation, int status) {
        refusals.put(operation, new Answer(status, "text/html", "<p>No."));
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            URI asked = exchange.getRequestURI();
            String operation = asked.getQuery().replaceFirst("op=(\\w+).*", "$1");
            requests.add(operation + " " + asked.getPath().replaceFirst("/webhdfs/v1", ""));
            Answer answer = refusals.containsKey(operation) ? refusals.get(operation) : forward(exchange);
            byte[] body = answer.body().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", answer.type());
            exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Answer forward(HttpExchange exchange) throws IOException, InterruptedException {
        URI target = URI.create(folder.hdfs().server().webHdfsUrl())
                .resolve(exchange.getRequestURI().toString().replaceFirst("&renameoptions=[^&]*", ""));
        HttpResponse<String> response = client.send(
                HttpRequest.newBuilder(target)
                        .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        response.headers()
                .firstValue("Location")
                .ifPresent(dataNode -> exchange.getResponseHeaders().set("Location", dataNode));
        return new Answer(response.statusCode(), "application/json", response.body());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
