package org.longshore.wire.xml;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Bytes of a request that can be read more than once, from memory or from a file. */
@FunctionalInterface
public interface Payload {
    InputStream open() throws IOException;

    static Payload of(byte[] bytes) {
        return () -> new ByteArrayInputStream(bytes);
    }

    static Payload of(Path file) {
        return () -> new BufferedInputStream(Files.newInputStream(file), 64 * 1024);
    }
}
