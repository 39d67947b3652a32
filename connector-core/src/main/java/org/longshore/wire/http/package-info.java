/** The HTTP transport: the client, multipart batches, TLS and tokens. */
@NullMarked
package org.longshore.wire.http;

import org.jspecify.annotations.NullMarked;
