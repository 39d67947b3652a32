package org.longshore.runtime.backup;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.state.Snapshot;
import org.longshore.state.State;
import org.longshore.task.Task;

/** Writes a backup. It takes no lock, so a connector or a sync goes on meanwhile. */
public final class StateBackup {
    private final ZipOutputStream zip;
    private final List<String> entries = new ArrayList<>();

    private StateBackup(ZipOutputStream zip) {
        this.zip = zip;
    }

    /** The file gets its name only once it is whole and on disk. Only its owner can read it. */
    public static void write(Setup setup, Path file, boolean replace) {
        Path state = ServiceSettings.stateFolder(setup.config());
        if (!State.exists(state)) {
            throw Failure.invalid("there is no state to save in " + state + "; this config has not run yet");
        }
        if (Files.isDirectory(file)) {
            throw Failure.invalid(file + " is a folder; name a file in it");
        }
        if (!replace && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw Failure.conflict(file + " exists already; choose another name, or add --replace");
        }
        Path folder = requireNonNull(file.getParent());
        // Scans leave out a name like this, should the folder lie in a root.
        Path work = folder.resolve(
                Location.RESERVED_PREFIX + "backup-" + setup.environment().newId());
        try {
            Files.createDirectories(work, LocalFiles.withMode(0700));
            Path draft = Files.createFile(work.resolve("backup.zip"), LocalFiles.withMode(0600));
            try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
                zip.setLevel(Deflater.BEST_SPEED);
                new StateBackup(zip).addAll(setup, state, work.resolve(Manifest.DATABASE));
            }
            LocalFiles.force(draft);
            if (replace) {
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.move(draft, file);
            }
            LocalFiles.force(folder);
        } catch (IOException e) {
            throw Failure.of("write the backup " + file, e);
        } catch (UncheckedIOException e) {
            throw Failure.of("write the backup " + file, requireNonNull(e.getCause()));
        } finally {
            FileUtils.deleteQuietly(work.toFile());
        }
    }

    private void addAll(Setup setup, Path state, Path copy) throws IOException {
        String id = Snapshot.take(
                state,
                copy,
                () -> Manifest.FOLDERS.forEach(name -> Uncheck.run(() -> addTree(name, state.resolve(name)))));
        add(Manifest.DATABASE, copy);
        for (Path config : setup.config().sources()) {
            String name = Manifest.CONFIG + config.getFileName();
            addTree(entries.contains(name) ? name + "." + entries.size() : name, config);
        }
        zip.putNextEntry(new ZipEntry(Manifest.NAME));
        zip.write(new Manifest(
                        Manifest.FORMAT,
                        setup.connector().name(),
                        id,
                        setup.environment()
                                .now()
                                .truncatedTo(ChronoUnit.SECONDS)
                                .toString(),
                        setup.tasks().stream().map(Task::key).toList(),
                        entries)
                .toJson());
    }

    /** A file that goes meanwhile has been dealt with, and is not needed. */
    private void addTree(String name, Path path) throws IOException {
        try {
            if (Files.isDirectory(path)) {
                try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                    for (Path child : children) {
                        addTree(name + "/" + child.getFileName(), child);
                    }
                }
            } else if (Files.isRegularFile(path) && !name.contains("/" + Location.RESERVED_PREFIX)) {
                add(name, path);
            }
        } catch (NoSuchFileException gone) {
            // It was opened before its entry was begun, so the backup has no part of it.
        }
    }

    private void add(String name, Path file) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setLastModifiedTime(Files.getLastModifiedTime(file));
        try (InputStream content = Files.newInputStream(file)) {
            zip.putNextEntry(entry);
            content.transferTo(zip);
        }
        entries.add(name);
    }
}
