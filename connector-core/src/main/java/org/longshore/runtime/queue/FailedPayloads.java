package org.longshore.runtime.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.wire.xml.Payload;

/** Keeps the InsertXML of a queued request that failed, since the caller may have no other copy. */
final class FailedPayloads {
    private FailedPayloads() {}

    /** Writes the payload as this file, and the result beside it. */
    static Path keep(Path file, Payload payload, String result) {
        try (InputStream bytes = payload.open()) {
            Path folder = Files.createDirectories(requireNonNull(file.getParent()), LocalFiles.withMode(0700));
            write(file, bytes);
            write(
                    folder.resolve(file.getFileName().toString().replace(".xml", ".result.xml")),
                    new ByteArrayInputStream(result.getBytes(UTF_8)));
            LocalFiles.force(folder);
            return file;
        } catch (IOException e) {
            throw Failure.of("keep the failed request as " + file, e);
        }
    }

    private static void write(Path file, InputStream bytes) throws IOException {
        Set<StandardOpenOption> options =
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
        try (FileChannel channel = FileChannel.open(file, options, LocalFiles.withMode(0600))) {
            bytes.transferTo(Channels.newOutputStream(channel));
            channel.force(true);
        }
    }
}
