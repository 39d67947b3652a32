package org.longshore.state;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.task.Threads;

/** A connector's state folder, held under a process lock and by one host at a time. Only its owner can read it. */
public final class State implements AutoCloseable {
    private static final String DATABASE = "state.db";
    private static final String LOCK = "lock";

    /** Why a state folder cannot be used, where waiting for a moment will not help. */
    public enum Trouble implements Failure.Tag {
        DAMAGED,
        OTHER_HOST
    }

    private final Path folder;
    private final @Nullable HostClaim claim;
    private final @Nullable FileChannel lock;
    private final Database database;
    private final Environment environment;

    private State(Path folder, HostClaim claim, FileChannel lock, Environment environment) throws IOException {
        this.environment = environment;
        this.folder = folder;
        this.claim = claim;
        this.lock = lock;
        requireNotEmptied(folder);
        FileUtils.deleteDirectory(scratchFolder().toFile());
        Files.createDirectories(scratchFolder(), LocalFiles.withMode(0700));
        if (Files.notExists(folder.resolve(DATABASE))) {
            create(folder.resolve(DATABASE));
        }
        Files.createDirectories(queueFolder(), LocalFiles.withMode(0700));
        this.database = new Database(folder.resolve(DATABASE), false, environment);
    }

    private State(Path folder, HostClaim claim) throws IOException {
        this.folder = folder;
        this.claim = claim;
        lock = null;
        environment = Environment.SYSTEM;
        requireNotEmptied(folder);
        database = new Database(folder.resolve(DATABASE), true, environment);
    }

    private State(Path folder, Database database, Environment environment) {
        this.folder = folder;
        this.database = database;
        this.environment = environment;
        claim = null;
        lock = null;
    }

    /** A state over a connection that the caller has opened, as a simulation's is. It does not lock the folder. */
    public static State over(Path folder, Connection connection, Environment environment) {
        return new State(folder, Database.over(folder.resolve(DATABASE), connection, environment), environment);
    }

    /** The file gets its name only when it has its tables, so an empty one is always damage. */
    private void create(Path file) throws IOException {
        // SQLite gives its journal files the mode of this one.
        Path draft = Files.createFile(scratchFolder().resolve(DATABASE), LocalFiles.withMode(0600));
        new Database(draft, false, environment).close();
        // SQLite would apply the journal of a file that was removed to the new one.
        Files.deleteIfExists(folder.resolve(DATABASE + "-wal"));
        Files.move(draft, file);
        LocalFiles.force(folder);
    }

    /** SQLite takes an empty file for a new one, and the ledger and the queue would be lost in silence. */
    private static void requireNotEmptied(Path folder) throws IOException {
        Path file = folder.resolve(DATABASE);
        if (Files.exists(file) && Files.size(file) == 0) {
            throw Database.damaged(file, "it is empty");
        }
    }

    /** For reading beside the process that holds the folder, which must be on this host. */
    public static State openToRead(Path folder) {
        return claiming(folder, claim -> Optional.of(new State(folder, claim))).orElseThrow();
    }

    /** Fails if another host is using the folder. */
    public static void requireNoOtherHost(Path folder) {
        claiming(folder, claim -> Optional.empty());
    }

    public static boolean exists(Path folder) {
        return Files.exists(folder.resolve(DATABASE));
    }

    /** Reads the whole state file, and fails if it is damaged. Another process of this host may hold the folder. */
    public static void requireIntact(Path folder) {
        claiming(folder, claim -> {
            requireNotEmptied(folder);
            Database.requireIntact(folder.resolve(DATABASE));
            return Optional.empty();
        });
    }

    /** Reads the state file in the format that it has, beside any process of this host that holds the folder. */
    static void reading(Path folder, Consumer<Database> work) {
        claiming(folder, claim -> {
            requireNotEmptied(folder);
            try (Database database = Database.asItIs(folder.resolve(DATABASE), true)) {
                work.accept(database);
            }
            return Optional.empty();
        });
    }

    /** Moves the state file into a new folder, and leaves all else. Returns false if another process holds the state. */
    @SuppressWarnings("try") // The claim is only held.
    public static boolean setAside(Path folder, Path aside) {
        try (HostClaim claim = HostClaim.take(folder);
                FileChannel lock = openLock(folder)) {
            if (lock.tryLock() == null) {
                return false;
            }
            Files.createDirectory(aside, LocalFiles.withMode(0700));
            for (String name : List.of(DATABASE, DATABASE + "-wal", DATABASE + "-shm")) {
                if (Files.exists(folder.resolve(name))) {
                    Files.move(folder.resolve(name), aside.resolve(name));
                }
            }
            return true;
        } catch (IOException e) {
            throw unusable(folder, e);
        }
    }

    private static FileChannel openLock(Path folder) throws IOException {
        return FileChannel.open(
                folder.resolve(LOCK),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                LocalFiles.withMode(0600));
    }

    /** The claim lasts as long as the state that the work opens, if it opens one. */
    private static Optional<State> claiming(Path folder, IOFunction<HostClaim, Optional<State>> work) {
        Optional<State> state = Optional.empty();
        try {
            HostClaim claim = HostClaim.take(folder);
            try {
                state = work.apply(claim);
                return state;
            } finally {
                if (state.isEmpty()) {
                    claim.close();
                }
            }
        } catch (IOException e) {
            throw unusable(folder, e);
        }
    }

    private static Failure unusable(Path folder, IOException e) {
        return Failure.of("use the state folder " + folder + " (DatastoreDirectory)", e);
    }

    public boolean isHeldByAnother() {
        if (lock != null) {
            return false;
        }
        try (FileChannel probe = FileChannel.open(folder.resolve(LOCK))) {
            return probe.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (IOException e) {
            throw Failure.of("read the state folder " + folder, e);
        }
    }

    /** Waits a moment, for a command that is about to end. Empty if another process still holds the folder. */
    public static Optional<State> openSoon(Path folder) {
        Optional<State> state = tryOpen(folder);
        for (int tries = 0; state.isEmpty() && tries < 10; tries++) {
            Threads.sleep(Duration.ofMillis(100));
            state = tryOpen(folder);
        }
        return state;
    }

    /** Empty if another process of this host holds the folder. */
    public static Optional<State> tryOpen(Path folder) {
        return tryOpen(folder, Environment.SYSTEM);
    }

    public static Optional<State> tryOpen(Path folder, Environment environment) {
        try {
            Files.createDirectories(folder, LocalFiles.withMode(0700));
        } catch (IOException e) {
            throw unusable(folder, e);
        }
        return claiming(folder, claim -> {
            FileChannel lock = openLock(folder);
            try {
                if (lock.tryLock() != null) {
                    return Optional.of(new State(folder, claim, lock, environment));
                }
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
            lock.close();
            return Optional.empty();
        });
    }

    Path file() {
        return folder.resolve(DATABASE);
    }

    public Database database() {
        return database;
    }

    /** The name of this machine. */
    public static String hostName() {
        return Host.current().name();
    }

    /** Random, and fixed for as long as the state file lasts. */
    public String connectorId() {
        return new Facts(database)
                .computeIfAbsent(
                        "id",
                        () -> HexFormat.of().toHexDigits(environment.newId().getLeastSignificantBits()));
    }

    /** Holds the payloads of queued requests. */
    public Path queueFolder() {
        return folder.resolve("queue");
    }

    /** For files that need not outlive this process. */
    public Path scratchFolder() {
        return folder.resolve("scratch");
    }

    /** Runs work on a copy of the database, which is then thrown away. */
    public void withCopy(Consumer<Database> work) {
        Path copy = scratchFolder().resolve(environment.newId() + ".db");
        try {
            database.update("VACUUM INTO ?", copy.toString());
            try (Database rehearsal = new Database(copy, false, environment)) {
                work.accept(rehearsal);
            }
        } finally {
            FileUtils.deleteQuietly(copy.toFile());
        }
    }

    @Override
    public void close() {
        database.close();
        IOUtils.closeQuietly(lock);
        if (claim != null) {
            claim.close();
        }
    }
}
