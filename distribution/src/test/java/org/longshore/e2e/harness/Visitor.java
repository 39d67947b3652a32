package org.longshore.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.SocketFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.longshore.tools.init.Credentials;

/** A caller that chooses its loopback address, its certificate and all its headers, as the JDK's client cannot. */
public record Visitor(SocketFactory sockets, String address, List<String> headers) {
    public static Visitor plain() {
        return new Visitor(SocketFactory.getDefault(), "127.0.0.1", List.of());
    }

    /** Speaks TLS to the server, and offers the identity if there is one. */
    public static Visitor trusting(Credentials server, Credentials... identity)
            throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry("server", certificateOf(server));
        for (Credentials own : identity) {
            byte[] key = Base64.getMimeDecoder().decode(own.key().replaceAll("-----.*-----", ""));
            store.setKeyEntry(
                    "own",
                    KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(key)),
                    new char[0],
                    new Certificate[] {certificateOf(own)});
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, new char[0]);
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return new Visitor(context.getSocketFactory(), "127.0.0.1", List.of());
    }

    private static Certificate certificateOf(Credentials credentials) throws GeneralSecurityException {
        return CertificateFactory.getInstance("X.509")
                .generateCertificate(
                        new ByteArrayInputStream(credentials.certificate().getBytes(UTF_8)));
    }

    public Visitor from(String loopbackAddress) {
        return new Visitor(sockets, loopbackAddress, headers);
    }

    public Visitor with(String... more) {
        List<String> all = new ArrayList<>(headers);
        all.addAll(List.of(more));
        return new Visitor(sockets, address, all);
    }

    public Visitor withToken(String token) {
        return with("Authorization: Bearer " + token.strip());
    }

    /** The parameters are already encoded. */
    public Reply get(int port, String parameters) {
        return send(port, "GET /" + parameters, "");
    }

    public Reply post(int port, String body) {
        return with("Content-Length: " + body.getBytes(UTF_8).length).send(port, "POST /", body);
    }

    private Reply send(int port, String line, String body) {
        List<String> lines = new ArrayList<>(List.of(line + " HTTP/1.1", "Connection: close"));
        lines.addAll(headers);
        if (headers.stream().noneMatch(header -> header.startsWith("Host:"))) {
            lines.add("Host: localhost:" + port);
        }
        try (Socket socket = sockets.createSocket("127.0.0.1", port, InetAddress.getByName(address), 0)) {
            socket.setTcpNoDelay(true);
            socket.getOutputStream().write((String.join("\r\n", lines) + "\r\n\r\n" + body).getBytes(UTF_8));
            return new Reply(new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2)[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
