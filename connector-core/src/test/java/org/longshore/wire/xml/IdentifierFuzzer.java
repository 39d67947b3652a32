package org.longshore.wire.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import org.longshore.spi.Failure;

/** Fuzzes identifiers. Whatever decodes must also survive being encoded and decoded again. */
public final class IdentifierFuzzer {
    private IdentifierFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        decode(new String(input, UTF_8));
        decode(Base64.getEncoder().encodeToString(input));
    }

    private static void decode(String text) {
        Identifier identifier;
        try {
            identifier = Identifier.decode(text);
        } catch (Failure refused) {
            return;
        }
        assertThat(Identifier.decode(identifier.encode())).isEqualTo(identifier);
    }
}
