package org.longshore.audit.restore;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.output.ProxyOutputStream;
import org.longshore.spi.Checksum;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;

/** The folder that files are restored into. Each is checked, then given its name, and nothing is overwritten. */
record Destination(Path folder) {
    /** One file to write. Its name is its path below the folder. */
    record File(String name, Checksum checksum, int mode, Instant modified) {}

    /** Whether the file is there already, as after a restore that was cut off. Anything else under its name is a conflict. */
    boolean has(File file) {
        Path path = pathOf(file);
        try {
            if (Files.notExists(path, NOFOLLOW_LINKS) || !Files.isDirectory(requireNonNull(path.getParent()))) {
                return false;
            }
            if (Files.isRegularFile(path, NOFOLLOW_LINKS)
                    && Files.size(path) == file.checksum().length()) {
                try (InputStream content = Files.newInputStream(path)) {
                    if (Checksum.ofFirst(file.checksum().length(), content).equals(file.checksum())) {
                        return true;
                    }
                }
            }
        } catch (IOException e) {
            throw Failure.of("read " + path, e);
        }
        throw Failure.conflict(
                path + " is already there with other content, and is left as it is; restore into another folder");
    }

    /** An IOException is the content's own. */
    void write(File file, InputStream content) throws IOException {
        Path path = pathOf(file);
        Path temporary = path.resolveSibling(Location.RESERVED_PREFIX + UUID.randomUUID() + ".tmp");
        try {
            Checksum seen;
            try (FileChannel channel = create(temporary, file.mode())) {
                seen = Checksum.copy(
                        content,
                        new ProxyOutputStream(Channels.newOutputStream(channel)) {
                            @Override
                            protected void handleIOException(IOException e) {
                                throw Failure.of("write " + path, e);
                            }
                        },
                        file.checksum().length());
                channel.force(true);
            }
            if (!seen.equals(file.checksum())) {
                throw new Failure(
                        Fault.FAILED,
                        "it landed as " + file.checksum() + ", but reads back as " + seen + ", so it is not written");
            }
            publish(temporary, path, file);
        } finally {
            FileUtils.deleteQuietly(temporary.toFile());
        }
    }

    private static FileChannel create(Path temporary, int mode) {
        try {
            Files.createDirectories(requireNonNull(temporary.getParent()));
            return FileChannel.open(
                    temporary,
                    Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                    LocalFiles.withMode(mode | 0600));
        } catch (IOException e) {
            throw Failure.of("write in " + temporary.getParent(), e);
        }
    }

    private static void publish(Path temporary, Path path, File file) {
        try {
            Files.setLastModifiedTime(temporary, LocalFiles.fileTime(file.modified()));
            LocalFiles.narrow(temporary, file.mode() | 0400);
            LocalFiles.rename(temporary, path);
        } catch (IOException e) {
            throw Failure.of("write " + path, e);
        }
    }

    // The name may come from another machine, and must not lead out of the folder.
    private Path pathOf(File file) {
        return LocalFiles.path(LocalFiles.location(folder)
                .resolve(Location.TOP.resolve(file.name()).path()));
    }
}
