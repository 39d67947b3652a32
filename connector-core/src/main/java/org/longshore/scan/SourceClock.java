package org.longshore.scan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.longshore.spi.Entry;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Trait;
import org.longshore.task.Task;

/** Tells whether a file's times come from this process's clock, so that they can say how long it has been still. */
public final class SourceClock {
    private static final Set<String> LOCAL_TYPES =
            Set.of("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay", "apfs", "hfs");
    private static final Duration SAME = Duration.ofMillis(250);

    private final Task task;
    private final Path scratch;
    private final Map<Long, Boolean> byVolume = new HashMap<>();

    public SourceClock(Task task, Path scratch) {
        this.task = task;
        this.scratch = scratch;
    }

    public boolean isOurs(Entry file) {
        Entry.Inode inode = file.inode();
        return inode != null
                && task.has(Trait.LOCAL)
                && byVolume.computeIfAbsent(inode.volume(), absent -> isLocal(file));
    }

    private boolean isLocal(Entry file) {
        try {
            return LOCAL_TYPES.contains(
                            Files.getFileStore(LocalFiles.path(file.location().parent()))
                                    .type())
                    && agreesWithTheKernel();
        } catch (IOException unknown) {
            return false;
        }
    }

    // The kernel dates local files, and a sandbox can show a process another time than the kernel has.
    private boolean agreesWithTheKernel() throws IOException {
        Instant before = task.now();
        Path sample = Files.createFile(scratch.resolve(task.environment().newId() + ".clock"));
        try {
            return Files.getLastModifiedTime(sample).toInstant().plus(SAME).isAfter(before);
        } finally {
            Files.delete(sample);
        }
    }
}
