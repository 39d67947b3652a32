package org.longshore.hadoop.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Checksum;
import org.longshore.task.Threads;
import org.longshore.wire.Outcome;

/**
 * What one task attempt has done, readable line by line even if the attempt is killed. A file's checksum is entered
 * before the file is published, so nothing lands unrecorded, and its outcome after.
 */
final class Logbook implements Closeable {
    private static final Duration LONGEST_RECOVERY = Duration.ofMinutes(1);

    private final FSDataOutputStream lines;

    /** One of the last four is set. */
    record Line(
            String reference,
            @Nullable Checksum publishing,
            Outcome.@Nullable Landed landed,
            Outcome.@Nullable Failed failed,
            Outcome.@Nullable Skipped skipped) {
        Optional<Outcome> outcome() {
            return Stream.<@Nullable Outcome>of(landed, failed, skipped)
                    .flatMap(Stream::ofNullable)
                    .findFirst();
        }
    }

    Logbook(JobFolder folder, String attempt) throws IOException {
        // An erasure-coded file would ignore hflush.
        lines = folder.fs()
                .createFile(new Path(folder.logbooks(), attempt))
                .replicate()
                .overwrite(false)
                .build();
    }

    void publishing(String reference, Checksum checksum) {
        enter(new Line(reference, checksum, null, null, null));
    }

    void ended(String reference, Outcome outcome) {
        enter(new Line(
                reference,
                null,
                outcome instanceof Outcome.Landed landed ? landed : null,
                outcome instanceof Outcome.Failed failed ? failed : null,
                outcome instanceof Outcome.Skipped skipped ? skipped : null));
    }

    private void enter(Line line) {
        try {
            byte[] bytes = (Json.LINES.toJson(line) + "\n").getBytes(UTF_8);
            synchronized (this) {
                lines.write(bytes);
            }
            lines.hflush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }

    /** Takes the logbooks from attempts that are dead or cut off. One that cannot enter a file cannot publish it. */
    private static void closeAll(JobFolder folder, List<Path> files) throws IOException {
        Instant deadline = Instant.now().plus(LONGEST_RECOVERY);
        List<Path> open = new ArrayList<>();
        for (Path file : files) {
            if (!folder.fs().recoverLease(file)) {
                open.add(file);
            }
        }
        for (Path file : open) {
            while (!folder.fs().isFileClosed(file) && Instant.now().isBefore(deadline)) {
                Threads.sleep(Duration.ofMillis(100));
            }
        }
    }

    /**
     * The lines of each logbook whose name starts so, for attempts that should have ended. Each is closed first: an open
     * one can still grow, and cannot be read at all once its DataNodes have restarted.
     */
    static List<List<Line>> readAll(JobFolder folder, String prefix) throws IOException {
        List<Path> files = folder.list(folder.logbooks()).stream()
                .map(FileStatus::getPath)
                .filter(file -> file.getName().startsWith(prefix))
                .toList();
        closeAll(folder, files);
        List<List<Line>> logbooks = new ArrayList<>();
        for (Path file : files) {
            try (InputStream bytes = folder.fs().open(file)) {
                String text = new String(bytes.readAllBytes(), UTF_8);
                // A killed attempt may have left half a line.
                logbooks.add(text.substring(0, text.lastIndexOf('\n') + 1)
                        .lines()
                        .map(line -> Json.LINES.fromJson(line, Line.class))
                        .toList());
            }
        }
        return logbooks;
    }
}
