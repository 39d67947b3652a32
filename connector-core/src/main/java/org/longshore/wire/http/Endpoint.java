package org.longshore.wire.http;

import org.jspecify.annotations.Nullable;

/** Where a connector listens, and how to prove who we are. */
public record Endpoint(
        String host, int port, @Nullable Tls tls, @Nullable BearerToken token) {}
