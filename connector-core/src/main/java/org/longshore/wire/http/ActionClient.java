package org.longshore.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.output.ProxyOutputStream;
import org.eclipse.jetty.client.BufferingResponseListener;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.InputStreamResponseListener;
import org.eclipse.jetty.client.OutputStreamRequestContent;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.eclipse.jetty.client.StringRequestContent;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.component.LifeCycle;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.task.Threads;
import org.longshore.wire.xml.Envelope;
import org.longshore.wire.xml.Node;

/** Calls the actions of one connector. A call times out when no byte moves, never on its total time. */
public final class ActionClient implements AutoCloseable {
    /** Asks a connector to say, every this many milliseconds, that it is getting on with a long commit. */
    public static final String HEARTBEAT = "Longshore-Heartbeat";

    private static final int LARGEST_ANSWER = 256 << 20;
    /** Shared, because each run has a client of its own, and a watch starts several runs a second. */
    private static final Executor THREADS = Executors.newCachedThreadPool(Threads.named("client"));

    private final HttpClient http = new HttpClient(new HttpClientTransportOverHTTP(1));
    private final Endpoint endpoint;

    /** Tags the failure of a call that got no answer at all. */
    public enum Trouble implements Failure.Tag {
        NO_ANSWER
    }

    /** Writes the parts of a batch. */
    @FunctionalInterface
    public interface BatchWriter {
        void write(Batch batch) throws IOException;
    }

    public ActionClient(Endpoint endpoint) {
        this.endpoint = endpoint;
        if (endpoint.tls() != null) {
            http.setSslContextFactory(endpoint.tls().client());
        }
        http.setExecutor(THREADS);
        http.setFollowRedirects(false);
        http.setConnectTimeout(5000);
        // Shorter than the server's, so that it never closes a connection just as we use it again.
        http.setIdleTimeout(20_000);
        LifeCycle.start(http);
    }

    public String address() {
        return endpoint.host() + ":" + endpoint.port();
    }

    /** The likely fix when a call to an ingest target gets no answer. */
    public String adviceFor(Failure failure) {
        if (Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(ActionClient::meansNobodyThere)) {
            return "Start the target connector, or correct IngestHost and IngestPort";
        }
        return endpoint.tls() == null
                ? "Check IngestPort; if the target uses TLS, set IngestSSLConfig"
                : "For TLS, the target's certificate must come from SSLCACertificate and name IngestHost, and the target may need an SSLCertificate from us";
    }

    private static boolean meansNobodyThere(Throwable e) {
        return e instanceof ConnectException
                || e instanceof UnknownHostException
                || e instanceof NoRouteToHostException
                || e instanceof SocketTimeoutException
                || e instanceof TimeoutException;
    }

    /** Calls an action, which may stay silent for as long as {@code patience}, or for ever if that is zero. */
    public Node call(Map<String, String> parameters, Duration patience) {
        Answer answer = new Answer();
        post(parameters, patience).send(answer);
        return open(answer);
    }

    /** Calls an action whose answer is raw bytes, too many to hold. A refusal is thrown, and never read as those. */
    public void stream(Map<String, String> parameters, Duration patience, IOConsumer<InputStream> reader) {
        InputStreamResponseListener listener = new InputStreamResponseListener();
        post(parameters, patience).send(listener);
        try (InputStream answer = listener.getInputStream()) {
            Response head = listener.get(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
            if (head.getStatus() != HttpStatus.OK_200
                    || String.valueOf(head.getHeaders().get(HttpHeader.CONTENT_TYPE))
                            .startsWith("text/xml")) {
                Envelope.open(answer.readNBytes(LARGEST_ANSWER));
                throw unlikeAConnector(head);
            }
            reader.accept(answer);
        } catch (IOException | ExecutionException | TimeoutException e) {
            throw unanswered(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unanswered(e);
        }
    }

    /** Starts to open one more connection, for a call that must first wait for something else. That call reports any trouble. */
    public void connectAhead() {
        var unused = http.resolveDestination(request("/", Duration.ZERO))
                .getConnectionPool()
                .preCreateConnections(1);
    }

    private Request post(Map<String, String> parameters, Duration patience) {
        return request("/", patience)
                .body(new StringRequestContent("application/x-www-form-urlencoded", form(parameters)));
    }

    private Failure unanswered(Exception e) {
        String why = e.getCause() instanceof EOFException || e.getCause() instanceof ClosedChannelException
                ? "the connection was closed"
                : Failure.reasonOf(e);
        return new Failure(Fault.UNAVAILABLE, "no answer from the connector at " + address() + ": " + why, e)
                .tagged(Trouble.NO_ANSWER);
    }

    /** Calls an action with a multipart body. If the answer comes early, the writer's stream fails, and the answer counts. */
    public Node send(Map<String, String> parameters, Duration patience, BatchWriter writer) {
        // The receiver's search skips a boundary's length at each step, so this has the 70 characters that MIME allows.
        String boundary = "-".repeat(34) + UUID.randomUUID();
        OutputStreamRequestContent content =
                new OutputStreamRequestContent("multipart/form-data; boundary=" + boundary);
        Request request = request("/?" + form(parameters), patience).body(content);
        Answer answer = new Answer();
        request.send(answer);
        try {
            OutputStream body = new BufferedOutputStream(answer.interrupting(content.getOutputStream()), 128 * 1024);
            Batch.write(body, boundary, writer);
            body.close();
        } catch (IOException e) {
            request.abort(e).join();
        } catch (RuntimeException e) {
            request.abort(e).join();
            throw e;
        }
        return open(answer);
    }

    private Request request(String target, Duration patience) {
        BearerToken token = endpoint.token();
        return http.newRequest(endpoint.host(), endpoint.port())
                .scheme(endpoint.tls() == null ? "http" : "https")
                .headers(headers -> headers.put(HttpHeader.AUTHORIZATION, token == null ? null : token.header()))
                .headers(headers ->
                        headers.put(HEARTBEAT, patience.isZero() ? null : Long.toString(patience.toMillis() / 8)))
                .method(HttpMethod.POST)
                .path(target)
                .idleTimeout(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static String form(Map<String, String> parameters) {
        return parameters.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + URLEncoder.encode(entry.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }

    private Node open(Answer answer) {
        Response response;
        try {
            response = answer.ended.join();
        } catch (CompletionException e) {
            throw unanswered(e);
        }
        return Envelope.open(answer.getContent()).orElseThrow(() -> unlikeAConnector(response));
    }

    private Failure unlikeAConnector(Response response) {
        return Failure.unavailable(
                address() + " answered HTTP " + response.getStatus() + ", but not as a connector does");
    }

    @Override
    public void close() {
        LifeCycle.stop(http);
    }

    /** An answer that has arrived whole counts, whatever becomes of the rest of the request. */
    private static final class Answer extends BufferingResponseListener {
        private final CompletableFuture<Response> ended = new CompletableFuture<>();
        private volatile boolean arrived;

        Answer() {
            super(LARGEST_ANSWER);
        }

        @Override
        public void onSuccess(Response response) {
            arrived = true;
        }

        @Override
        public void onComplete(Result result) {
            if (arrived) {
                ended.complete(result.getResponse());
            } else {
                ended.completeExceptionally(result.getFailure());
            }
        }

        OutputStream interrupting(OutputStream body) {
            return new ProxyOutputStream(body) {
                @Override
                protected void beforeWrite(int count) throws IOException {
                    if (arrived) {
                        throw new IOException("the connector has answered already");
                    }
                }
            };
        }
    }
}
