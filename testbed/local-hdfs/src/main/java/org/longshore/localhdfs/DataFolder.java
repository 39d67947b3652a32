package org.longshore.localhdfs;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that holds everything one cluster stores. One process at a time may have it open. */
final class DataFolder implements AutoCloseable {
    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    static DataFolder open(Path folder) throws CannotStartException {
        Path root = folder.toAbsolutePath().normalize();
        if (root.toString().contains(",")) {
            throw new CannotStartException(
                    "Hadoop reads the comma in %s as a list of folders. Choose another --data.".formatted(root));
        }
        try {
            Files.createDirectories(root);
            FileChannel lock = FileChannel.open(root.resolve("hdfs.lock"), CREATE, WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new CannotStartException(
                        "another HDFS is using %s. Stop it, or choose another --data.".formatted(root));
            }
            return new DataFolder(root, lock);
        } catch (IOException e) {
            throw new CannotStartException("%s is not a folder that you can write to (%s). Choose another --data."
                    .formatted(root, e.getClass().getSimpleName()));
        }
    }

    Path nameNode() {
        return root.resolve("namenode");
    }

    Path dataNode() {
        return root.resolve("datanode");
    }

    Path scratch() {
        return root.resolve("scratch");
    }

    Path log() {
        return root.resolve("hdfs.log");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
