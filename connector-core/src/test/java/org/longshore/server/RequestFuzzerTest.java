package org.longshore.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.runtime.queue.Spools;
import org.longshore.spi.Failure;

/** What {@link RequestFuzzer} has found. */
class RequestFuzzerTest {
    @ParameterizedTest
    @ValueSource(strings = {"multipart/form-data; boundary=\"b", "multipart/\"; boundary=b", "multipart/x; a=b; c\""})
    void anUnclosedQuoteInTheContentTypeIsRefused(String contentType, @TempDir Path state) {
        try (RequestDecoder decoder = new RequestDecoder(Spools.in(state), 1024)) {
            assertThatThrownBy(() -> decoder.readBody(InputStream.nullInputStream(), contentType, 0))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining("Content-Type");
        }
    }
}
