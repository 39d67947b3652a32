package org.longshore.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;

/** Requests to servers that the benchmark started. */
final class Http {
    private Http() {}

    static String get(String url) throws IOException {
        try (InputStream reply =
                URI.create(url).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(reply.readAllBytes(), UTF_8);
        }
    }
}
