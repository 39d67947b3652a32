package org.longshore.action;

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
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Type;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.Payload;
import org.longshore.wire.xml.XmlWriter;

/** Keeps the InsertXML of a queued request that failed, since the caller may have no other copy. */
final class FailedDirectory {
    static final Setting<Path> FOLDER = Setting.of(
            Scope.QUEUE,
            "FailedDirectory",
            Type.PATH,
            "",
            "Keeps the payload and result of each queued Insert that failed, until you remove them. By default, failed in DatastoreDirectory.");
    static final Parameter<String> PARAMETER = Parameter.text(
            "failedDirectory", "A folder inside the config's FailedDirectory, for this request's payload if it fails.");

    private FailedDirectory() {}

    static Path of(Setup setup, Call call) {
        Path base = setup.settings()
                .find(FOLDER)
                .orElseGet(() -> ServiceSettings.stateFolder(setup.config()).resolve("failed"));
        Path asked =
                LocalFiles.real(LocalFiles.requested(base, call.text(PARAMETER)).normalize());
        if (!asked.startsWith(LocalFiles.real(base))) {
            throw Failure.denied("failedDirectory must be inside " + base
                    + "; use a relative name, or set FailedDirectory under [Fetch]");
        }
        return asked;
    }

    static Path keep(Setup setup, Call call, String name, Payload payload, Node result) {
        Path file = of(setup, call).resolve(name);
        try (InputStream bytes = payload.open()) {
            Files.createDirectories(requireNonNull(file.getParent()), LocalFiles.withMode(0700));
            write(file, bytes);
            write(
                    file.resolveSibling(name.replace(".xml", ".result.xml")),
                    new ByteArrayInputStream(XmlWriter.write(result).getBytes(UTF_8)));
            LocalFiles.force(file.getParent());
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
