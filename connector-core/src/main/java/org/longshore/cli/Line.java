package org.longshore.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.longshore.action.Call;
import org.longshore.action.Reply;
import org.longshore.action.Service;
import org.longshore.action.Spool;
import org.longshore.spi.Failure;
import org.longshore.task.Threads;
import org.longshore.wire.http.ActionClient;
import org.longshore.wire.http.Batch;
import org.longshore.wire.xml.Node;
import org.longshore.wire.http.Parts;

/** How a session's requests reach the connector. */
sealed interface Line {
    Node call(Map<String, String> parameters);

    /** Calls an action with a multipart body. */
    Node send(Map<String, String> parameters, ActionClient.BatchWriter writer);

    /** Copies an answer of raw bytes, and fails unless it came whole. */
    void download(Map<String, String> parameters, OutputStream to);

    void close();

    /** To a connector that is serving. */
    record Http(ActionClient client) implements Line {
        @Override
        public Node call(Map<String, String> parameters) {
            return client.call(parameters, Duration.ZERO);
        }

        @Override
        public Node send(Map<String, String> parameters, ActionClient.BatchWriter writer) {
            return client.send(parameters, Duration.ZERO, writer);
        }

        @Override
        public void download(Map<String, String> parameters, OutputStream to) {
            client.stream(parameters, Duration.ZERO, answer -> answer.transferTo(to));
        }

        @Override
        public void close() {
            client.close();
        }
    }

    /** To the dispatcher in this process. */
    record Direct(Service service) implements Line {
        @Override
        public Node call(Map<String, String> parameters) {
            return answer(Call.of(parameters));
        }

        private Node answer(Call call) {
            return ((Reply.Data) service.dispatcher().dispatch(call)).node();
        }

        @Override
        public Node send(Map<String, String> parameters, ActionClient.BatchWriter writer) {
            String boundary = UUID.randomUUID().toString();
            try (InputStream body = piped(writer, boundary)) {
                Parts parts = new Parts(body, boundary);
                parts.skipTo(Call.INSERT_XML);
                try (Spool.Item xml = service.spool().receive(parts.content())) {
                    parts.skipTo(Batch.XML_CHECKSUM);
                    Map<String, String> all = new HashMap<>(parameters);
                    all.put(Batch.XML_CHECKSUM, new String(parts.content().readAllBytes(), UTF_8));
                    return answer(new Call(all, xml, parts));
                }
            } catch (IOException e) {
                throw Failure.of("pass the request on", e);
            }
        }

        private static InputStream piped(ActionClient.BatchWriter writer, String boundary) throws IOException {
            Pipe pipe = Pipe.open();
            Threads.named("request")
                    .newThread(() -> {
                        try (OutputStream body = Channels.newOutputStream(pipe.sink())) {
                            Batch.write(body, boundary, writer);
                        } catch (IOException readerLeft) {
                            // The action has ended early, and its answer says why.
                        }
                    })
                    .start();
            return Channels.newInputStream(pipe.source());
        }

        @Override
        public void download(Map<String, String> parameters, OutputStream to) {
            Reply.Raw reply = (Reply.Raw) service.dispatcher().dispatch(Call.of(parameters));
            long promised = Long.parseLong(requireNonNull(reply.headers().get("Content-Length")));
            try (InputStream body = reply.body()) {
                long copied = body.transferTo(to);
                if (copied != promised) {
                    throw Failure.unavailable("the file ended after " + copied + " of its " + promised + " bytes");
                }
            } catch (IOException e) {
                throw Failure.of("read the file", e);
            }
        }

        @Override
        public void close() {
            service.close();
        }
    }
}
