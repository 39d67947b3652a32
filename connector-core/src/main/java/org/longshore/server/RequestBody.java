package org.longshore.server;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.input.ProxyInputStream;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Callback;

/** The body of a request, of which an action may read only the start. */
final class RequestBody extends ProxyInputStream {
    private final Request request;
    private boolean ended;
    private boolean broken;

    RequestBody(Request request) {
        super(Content.Source.asInputStream(request));
        this.request = request;
    }

    @Override
    protected void afterRead(int count) {
        ended |= count < 0;
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
        broken = true;
        throw e;
    }

    /** Whether it stalled or was cut off. */
    boolean isBroken() {
        return broken;
    }

    /**
     * Throws the rest away as it arrives, holding no thread in between. Many callers read no answer until they have
     * sent everything, and closing a connection with unread bytes can destroy the answer.
     */
    CompletableFuture<Boolean> discardRest() throws IOException {
        boolean waitsToSend =
                request.getHeaders().contains(HttpHeader.EXPECT) && Request.getContentBytesRead(request) == 0;
        if (ended || broken || waitsToSend) {
            return CompletableFuture.completedFuture(true);
        }
        // This gives back the buffer that was being read.
        skipNBytes(available());
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        request.getContext()
                .execute(() -> Content.Source.consumeAll(request, Callback.from(() -> over.complete(true))));
        return over;
    }
}
