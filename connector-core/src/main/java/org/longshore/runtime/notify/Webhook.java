package org.longshore.runtime.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Times;
import org.longshore.config.Type;

/** Where notices go. Whoever knows a webhook's URL can post to it, so no text that this class makes has any part of it. */
public final class Webhook {
    static final Setting<Webhook> URL = Setting.of(
            Scope.TASK,
            "NotifyUrl",
            Type.of("URL", Webhook::parse),
            "",
            "Gets a JSON POST when a task's trouble begins and when it ends. It is a secret, and is never shown.");

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** It is made for the first notice, because most commands send none. */
    private static final Supplier<HttpClient> HTTP = Suppliers.memoize(() -> HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build());

    private final URI uri;

    private Webhook(URI uri) {
        this.uri = uri;
    }

    private static Webhook parse(String text) {
        String expected = "expected a URL that starts with https:// or http:// and names a host";
        URI uri;
        try {
            uri = new URI(text);
        } catch (URISyntaxException quotesTheUrl) {
            throw new IllegalArgumentException(expected + ", with any space or special character %-encoded");
        }
        if (!text.matches("(?i)https?://.*") || uri.getHost() == null || uri.getPort() > 65535) {
            throw new IllegalArgumentException(expected);
        }
        return new Webhook(uri);
    }

    /** Returns why the listener has not taken the notice, or nothing if it has. */
    Optional<String> post(String json) throws InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .timeout(PATIENCE)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json));
        if (uri.getUserInfo() != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(uri.getUserInfo().getBytes(UTF_8)));
        }
        try {
            // The body is not read, so one that never ends holds nothing up.
            HttpResponse<InputStream> response =
                    HTTP.get().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            IOUtils.closeQuietly(response.body());
            int status = response.statusCode();
            return status / 100 == 2
                    ? Optional.empty()
                    : Optional.of("it answered HTTP " + status
                            + (status / 100 == 3 ? ", and redirects are not followed" : ""));
        } catch (IOException | IllegalArgumentException e) {
            return Optional.of(reasonOf(e));
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Webhook webhook && uri.equals(webhook.uri);
    }

    @Override
    public int hashCode() {
        return uri.hashCode();
    }

    private static String reasonOf(Exception e) {
        List<Throwable> causes = Throwables.getCausalChain(e);
        if (causes.stream().anyMatch(SSLException.class::isInstance)) {
            return "TLS failed; its certificate must name its host, and be one that Java trusts";
        } else if (causes.stream().anyMatch(UnresolvedAddressException.class::isInstance)) {
            return "its host name is not known";
        } else if (e instanceof HttpTimeoutException) {
            return "it did not answer in " + Times.describe(PATIENCE);
        }
        return e instanceof ConnectException ? "it takes no connection" : "the connection broke";
    }
}
