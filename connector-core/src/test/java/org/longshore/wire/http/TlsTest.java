package org.longshore.wire.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.config.Config;
import org.longshore.config.ConfigException;
import org.longshore.config.Settings;
import org.longshore.spi.Failure;
import org.longshore.wire.xml.Envelope;
import org.longshore.wire.xml.Node;
import org.slf4j.LoggerFactory;

/** Real handshakes, with files that OpenSSL wrote. */
class TlsTest {
    private static final Path PEM =
            Path.of("src/test/resources/org/longshore/wire/http/pem").toAbsolutePath();
    private static final String TRUST = "SSLCACertificate=" + PEM.resolve("ca.crt") + "\n";

    static {
        // Jetty's debug lines would fill the build's output.
        ((Logger) LoggerFactory.getLogger("org.eclipse.jetty")).setLevel(Level.OFF);
    }

    @TempDir
    private Path folder;

    @AutoClose("stop")
    private final Server server = new Server();

    private int port;

    @ParameterizedTest
    @CsvSource({
        "rsa, rsa", "rsa, rsa-traditional", "rsa, rsa-locked", "rsa, rsa-traditional-locked",
        "ec, ec", "ec, ec-pkcs8", "ec, ec-traditional-locked", "ed25519, ed25519"
    })
    void servesWithEachFormOfKey(String certificate, String key) throws Exception {
        serve(identity(certificate, key) + "SSLPrivateKeyPassword=open-sesame");

        assertThat(call("localhost", TRUST)).isEqualTo("hello");
    }

    @Test
    void readsOneFileWithKeyAndChainAsWindowsSavesIt() throws Exception {
        String text = Files.readString(PEM.resolve("ec.key"))
                + Files.readString(PEM.resolve("ec.crt"))
                + Files.readString(PEM.resolve("ca.crt"));
        Files.writeString(folder.resolve("all.pem"), "\uFEFF" + text.replace("\n", "\r\n"));
        serve("SSLCertificate=all.pem\nSSLPrivateKey=all.pem");

        assertThat(call("localhost", TRUST)).isEqualTo("hello");
    }

    @ParameterizedTest
    @CsvSource({
        "ec, stranger, not the key of SSLCertificate",
        "ec, rsa, not the key of SSLCertificate",
        "rsa, rsa-locked, SSLPrivateKeyPassword does not open it",
        "rsa, rsa-traditional-locked, SSLPrivateKeyPassword does not open it",
        "rsa, absent, absent.key"
    })
    void aKeyThatCannotServeIsNamed(String certificate, String key, String why) throws IOException {
        Tls tls = tls(identity(certificate, key) + "SSLPrivateKeyPassword=wrong-password");

        assertThatThrownBy(tls::server)
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("SSLPrivateKey", why)
                .hasMessageNotContaining("wrong-password");
    }

    @Test
    void aBinaryCertificateIsNamed() throws Exception {
        Files.write(
                folder.resolve("ec.der"),
                Pem.certificates(PEM.resolve("ec.crt")).get(0).getEncoded());

        assertThatThrownBy(tls("SSLCertificate=ec.der")::server).hasMessageContaining("no BEGIN CERTIFICATE");
    }

    @Test
    void aWrongHostNameAndAnUnknownAuthorityAreRefused() throws Exception {
        serve(identity("ec", "ec"));

        assertThat(call("127.0.0.1", TRUST + "SSLCheckCertificate=False")).contains("127.0.0.1", "name IngestHost");
        assertThat(call("localhost", "SSLCACertificate=" + PEM.resolve("stranger.crt")))
                .contains("certification path", "must come from SSLCACertificate");
        assertThat(call("localhost", "SSLMethod=Negotiate")).contains("certification path");
    }

    @Test
    void aClientWithoutTlsIsToldToTurnItOn() throws Exception {
        serve(identity("ec", "ec"));

        assertThat(answerFrom(new Endpoint("localhost", port, null, null))).contains("set IngestSSLConfig");
    }

    @Test
    void aClientCertificateIsOptionalByDefault() throws Exception {
        serve(identity("ec", "ec") + TRUST);

        assertThat(call("localhost", TRUST)).isEqualTo("hello");
        assertThat(call("localhost", TRUST + identity("rsa", "rsa"))).isEqualTo("hello");
    }

    @Test
    void aRequiredClientCertificateMustComeFromTheAuthority() throws Exception {
        serve(identity("ec", "ec") + TRUST + "SSLCheckCertificate=True");

        assertThat(call("localhost", TRUST + identity("rsa", "rsa"))).isEqualTo("hello");
        assertThat(call("localhost", TRUST)).contains("may need an SSLCertificate");
        assertThat(call("localhost", TRUST + identity("stranger", "stranger"))).contains("may need an SSLCertificate");
    }

    private static String identity(String certificate, String key) {
        return "SSLCertificate=%s.crt\nSSLPrivateKey=%s.key\n".formatted(PEM.resolve(certificate), PEM.resolve(key));
    }

    private Tls tls(String lines) throws IOException {
        Path file = Files.writeString(folder.resolve("tls.cfg"), "[TLS]\n" + lines);
        return new Tls(new Settings(Config.read(file), "TLS"));
    }

    private void serve(String lines) throws Exception {
        ServerConnector connector = new ServerConnector(server, tls(lines).server());
        connector.setHost("127.0.0.1");
        // As in the connector, checking the host name is left to the client.
        connector
                .getConnectionFactory(HttpConnectionFactory.class)
                .getHttpConfiguration()
                .addCustomizer(new SecureRequestCustomizer(false));
        server.addConnector(connector);
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                byte[] answer = Envelope.success("Greet", Node.data().add("word", "hello"), Envelope.Format.XML);
                response.write(true, ByteBuffer.wrap(answer), callback);
                return true;
            }
        });
        server.start();
        port = connector.getLocalPort();
    }

    private String call(String host, String lines) throws IOException {
        return answerFrom(new Endpoint(host, port, tls(lines), null));
    }

    /** The server's word, or else the failure with its advice. */
    private static String answerFrom(Endpoint endpoint) {
        try (ActionClient client = new ActionClient(endpoint)) {
            try {
                return client.call(Map.of("action", "Greet"), Duration.ofSeconds(30))
                        .textOf("word");
            } catch (Failure failure) {
                return failure.getMessage() + ". " + client.adviceFor(failure);
            }
        }
    }
}
