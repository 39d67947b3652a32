package org.longshore.cli.connection;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.longshore.wire.http.ActionClient;
import org.longshore.wire.http.Endpoint;

class RemoteConnectionTest {
    static Stream<Consumer<Connection>> calls() {
        return Stream.of(
                Connection::overview,
                connection -> connection.download(Map.of("action", "View"), OutputStream.nullOutputStream()));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void aConnectorThatEndsDuringACallIsNamedByItsConfigAndNotByItsPort(Consumer<Connection> call) throws IOException {
        try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Connection connection = new RemoteConnection(
                        new ActionClient(new Endpoint("127.0.0.1", port.getLocalPort(), null, null)))) {
            var unused = CompletableFuture.runAsync(() -> Uncheck.run(() -> {
                Socket accepted = port.accept();
                // A client that has not sent its request yet connects again, and would wait for ever at an open port.
                port.close();
                accepted.close();
            }));

            assertThatThrownBy(() -> call.accept(connection))
                    .hasMessageStartingWith("the connector that serves this config ")
                    .hasMessageNotContaining("127.0.0.1");
        }
    }
}
