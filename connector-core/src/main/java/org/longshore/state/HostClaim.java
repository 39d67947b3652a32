package org.longshore.state;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;

/**
 * Keeps a state folder to one host at a time. SQLite's processes, readers too, agree through memory that they share,
 * so two hosts would damage the file. Each process therefore names its host in a file of its own, and then looks for
 * other hosts' files. That needs no lock that spans hosts, which a network mount may lack.
 */
final class HostClaim implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("in-use@([^@]*)@(\\w+)@([\\w-]+)@[0-9]+");
    private static final String PROCESS = UUID.randomUUID().toString().substring(0, 18);
    private static final AtomicLong CLAIMS = new AtomicLong();
    /** File systems on which every process that has a file open runs under this kernel, so that its lock shows. */
    private static final Set<String> LOCAL =
            Set.of("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay");

    private final Path file;
    private final FileChannel channel;

    private HostClaim(Path file) throws IOException {
        this.file = file;
        channel = FileChannel.open(
                file, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), LocalFiles.withMode(0600));
    }

    /** Fails if another host is using the folder. */
    static HostClaim take(Path folder) throws IOException {
        return take(folder, Host.current(), () -> isLocal(folder));
    }

    static HostClaim take(Path folder, Host host, BooleanSupplier isLocal) throws IOException {
        while (true) {
            HostClaim claim = new HostClaim(folder.resolve(
                    String.join("@", "in-use", host.name(), host.id(), PROCESS, "" + CLAIMS.incrementAndGet())));
            try {
                claim.channel.lock();
                // Until it was locked, another process could take it for a dead one's and remove it.
                if (Files.exists(claim.file)) {
                    requireNoOtherHost(folder, host, isLocal);
                    return claim;
                }
            } catch (IOException | RuntimeException e) {
                claim.close();
                throw e;
            }
            claim.close();
        }
    }

    private static void requireNoOtherHost(Path folder, Host host, BooleanSupplier isLocal) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Matcher claim = NAME.matcher(file.getFileName().toString());
                if (!claim.matches()) {
                    continue;
                }
                if (new Host(claim.group(1), claim.group(2)).equals(host)) {
                    // To open and close a file of this process's own would release its lock.
                    if (!claim.group(3).equals(PROCESS)) {
                        removeIfDead(file);
                    }
                } else if (!isLocal.getAsBoolean() || !removeIfDead(file)) {
                    throw Failure.unavailable("the state folder " + folder + " is in use on the host " + claim.group(1)
                                    + ", and only one host may use it at a time. Run this there, or stop Longshore"
                                    + " there. If it was killed there, or that host is gone, remove " + file)
                            .tagged(State.Trouble.OTHER_HOST);
                }
            }
        }
    }

    private static synchronized boolean removeIfDead(Path file) {
        try (FileChannel probe = FileChannel.open(file)) {
            if (probe.tryLock(0, Long.MAX_VALUE, true) == null) {
                return false;
            }
            Files.delete(file);
            return true;
        } catch (NoSuchFileException hasJustEnded) {
            return true;
        } catch (IOException anotherUsers) {
            return false;
        }
    }

    private static boolean isLocal(Path folder) {
        try {
            return LOCAL.contains(Files.getFileStore(folder).type());
        } catch (IOException unknown) {
            return false;
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(channel);
        FileUtils.deleteQuietly(file.toFile());
    }
}
