package org.longshore.aci.call;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Map;
import org.longshore.wire.xml.Node;

/** What an action answers. */
public sealed interface Reply {
    /** The {@code responsedata} of an envelope. */
    record Data(Node node) implements Reply {}

    /** Bytes outside any envelope. Whoever sends them closes the stream. */
    record Raw(int status, Map<String, String> headers, InputStream body) implements Reply {
        public static Raw of(int status, String contentType, byte[] bytes) {
            return new Raw(
                    status,
                    Map.of("Content-Type", contentType, "Content-Length", Integer.toString(bytes.length)),
                    new ByteArrayInputStream(bytes));
        }
    }
}
