package org.longshore.runtime.backup;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.state.Snapshot;
import org.longshore.state.State;

/** A backup that has been read to its end and checked, in a temporary folder of the state. */
record UnpackedBackup(Manifest manifest, Snapshot snapshot, Path folder) implements AutoCloseable {
    /** Fails if the file is damaged, is no backup, or is from a newer Longshore. */
    static UnpackedBackup of(Path file, Path folder) {
        if (!Files.isRegularFile(file)) {
            throw Failure.notFound("there is no backup " + file);
        }
        try (ZipFile zip = new ZipFile(file.toFile())) {
            if (zip.getEntry(Manifest.NAME) == null) {
                throw new IOException("it is not a backup that Longshore wrote");
            }
            Manifest manifest = Manifest.parse(Files.readString(unpack(zip, Manifest.NAME, folder)));
            for (String name : manifest.entries()) {
                if (Manifest.isPayload(name)) {
                    unpack(zip, name, folder);
                } else if (!name.equals(Manifest.DATABASE) && !name.startsWith(Manifest.CONFIG)) {
                    throw new IOException("it is damaged: no backup holds a file " + name);
                }
            }
            return new UnpackedBackup(manifest, open(unpack(zip, Manifest.DATABASE, folder)), folder);
        } catch (IOException e) {
            FileUtils.deleteQuietly(folder.toFile());
            throw refusal(
                    file, (e instanceof ZipException ? "it is damaged, or is no backup: " : "") + Failure.reasonOf(e));
        }
    }

    static Failure refusal(Path file, String why) {
        return Failure.invalid("cannot put back " + file + ": " + why + ". The state is as it was");
    }

    private static Snapshot open(Path database) throws IOException {
        if (Files.size(database) == 0) {
            throw new IOException("it is damaged: its ledger is empty");
        }
        try {
            return Snapshot.open(database);
        } catch (Failure e) {
            throw new IOException(e.tag() == State.Trouble.DAMAGED ? "its ledger is damaged" : e.getMessage());
        }
    }

    private static Path unpack(ZipFile zip, String name, Path folder) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw new IOException("it is damaged: " + name + " is missing");
        }
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent(), LocalFiles.withMode(0700));
        try (CheckedInputStream content = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
                OutputStream out = Files.newOutputStream(Files.createFile(file, LocalFiles.withMode(0600)))) {
            content.transferTo(out);
            // ZipFile does not compare checksums.
            if (content.getChecksum().getValue() != entry.getCrc()) {
                throw new IOException("it is damaged: " + name + " does not match its checksum");
            }
        }
        Files.setLastModifiedTime(file, entry.getLastModifiedTime());
        return file;
    }

    @Override
    public void close() {
        snapshot.close();
        FileUtils.deleteQuietly(folder.toFile());
    }
}
