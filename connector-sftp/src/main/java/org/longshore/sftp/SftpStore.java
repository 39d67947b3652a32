package org.longshore.sftp;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.apache.sshd.sftp.common.SftpException;
import org.longshore.config.Settings;
import org.longshore.spi.Attributes;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Field;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Namespace;
import org.longshore.spi.PartialFile;
import org.longshore.spi.Probe;
import org.longshore.spi.ResumableStore;
import org.longshore.spi.SinkWriter;
import org.longshore.spi.Staged;
import org.longshore.spi.Trait;
import org.longshore.spi.Traits;
import org.longshore.spi.WriteContext;

/** The store on an SFTP server. Each call borrows a connection, and leaves the requests to {@link RemoteFiles}. */
final class SftpStore implements ResumableStore {
    private final Settings task;
    private final ConnectionPool pool;
    private final Location root;
    private final Namespace namespace;
    private final SftpFailures failures;
    private final Traits traits;
    private final AtomicBoolean closed = new AtomicBoolean();

    SftpStore(Settings task, ConnectionPool pool) {
        this.task = task;
        this.pool = pool;
        SftpUri uri = task.get(SftpSettings.ROOT);
        root = uri.root();
        namespace = new Namespace(
                uri.account().origin(), List.of(root), false, uri.account().aliases());
        failures = new SftpFailures(uri.account());
        Set<Trait> supported = EnumSet.of(Trait.FOLDERS, Trait.RENAME, Trait.DURABLE, Trait.FOREIGN_TIMES);
        if (setsAttributes()) {
            supported.addAll(List.of(Trait.MODES, Trait.TIMES));
        }
        traits = Traits.of(supported.toArray(Trait[]::new));
    }

    @Override
    public Namespace namespace() {
        return namespace;
    }

    @Override
    public Traits traits() {
        return traits;
    }

    @Override
    public boolean isWritable() {
        return task.get(SftpSettings.WRITABLE);
    }

    boolean setsAttributes() {
        return task.get(SftpSettings.SET_ATTRIBUTES);
    }

    SftpFailures failures() {
        return failures;
    }

    private <T> T call(String doing, Location location, IOFunction<RemoteFiles, T> step) {
        try (ConnectionPool.Lease lease = pool.lease()) {
            return step.apply(filesOn(lease));
        } catch (IOException e) {
            throw failures.of(doing, location, e);
        }
    }

    private void run(String doing, Location location, IOConsumer<RemoteFiles> step) {
        call(doing, location, files -> {
            step.accept(files);
            return true;
        });
    }

    /** For a step whose result goes on using the connection, and ends the lease itself. */
    private <T> T start(String doing, Location location, IOFunction<ConnectionPool.Lease, T> step) {
        ConnectionPool.Lease lease = pool.lease();
        try {
            return step.apply(lease);
        } catch (IOException e) {
            lease.close();
            throw failures.of(doing, location, e);
        } catch (RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    private RemoteFiles filesOn(ConnectionPool.Lease lease) {
        return new RemoteFiles(lease.connection(), root, failures);
    }

    /** The root is known by its own name, even if that is a link, so that a connector starts while its server is down. */
    @Override
    public String identity(Location location) {
        if (location.equals(root) || !root.holds(location)) {
            return namespace.reference(location);
        }
        return call("read", location, files -> {
            Links links = new Links(files.connection());
            if (!links.areBetween(root, location)) {
                return namespace.reference(location);
            }
            Location realRoot = links.real(root);
            Location real = links.real(location);
            return namespace.reference(
                    realRoot.holds(real)
                            ? root.resolve(real.path().substring(realRoot.path().length()))
                            : real);
        });
    }

    @Override
    public void list(Location folder, Consumer<Entry> entries, BiConsumer<Location, Failure> unreadable) {
        run("list", folder, files -> files.list(folder, entries, unreadable));
    }

    @Override
    public Optional<Entry> stat(Location location) {
        return call("read", location, files -> files.stat(location)).map(stat -> stat.toEntry(location));
    }

    @Override
    public Map<Location, Entry> statAll(List<Location> locations) {
        return locations.size() <= 1
                ? ResumableStore.super.statAll(locations)
                : call("read", root, files -> files.statAll(locations));
    }

    @Override
    public InputStream open(Location file, long offset) {
        return start("read", file, lease -> {
            RemoteFiles.Opened opened = filesOn(lease).open(file, false);
            return new Download(lease, opened.handle(), offset, opened.size(), e -> failures.of("read", file, e));
        });
    }

    @Override
    public List<Field> fields(Location file) {
        return List.of();
    }

    @Override
    public SinkWriter begin(WriteContext context) {
        return new SftpWriter(this, ResumableStore.super.begin(context));
    }

    boolean serverHas(String extension) {
        return call("reach", root, files -> files.connection().has(extension));
    }

    void requireWritable(Location file, Attributes attributes) {
        requireNoFields(file, attributes.metadata());
        if (attributes.durable() && !serverHas(Connection.FSYNC)) {
            throw Failure.denied("the server of " + namespace.reference(file) + " has no " + Connection.FSYNC
                    + ", so it cannot sync a file to disk, and the source may not be removed; keep the source");
        }
    }

    private void requireNoFields(Location file, Metadata metadata) {
        if (!metadata.fields().isEmpty() && !task.get(SftpSettings.DROP_FIELDS)) {
            throw Failure.denied("SFTP cannot store fields, and " + namespace.reference(file) + " has the field "
                    + metadata.fields().get(0).name() + "; set SftpDropFields=True to do without them");
        }
    }

    @Override
    public Staged stage(Location temporary, Attributes attributes) {
        Stat mode = setsAttributes() ? Stat.ofMode(attributes.whileWriting()) : Stat.NONE;
        return start(
                "write in",
                temporary.parent(),
                lease -> new SftpStaged(
                        this, temporary, attributes, lease, filesOn(lease).create(temporary, mode), 0));
    }

    @Override
    public Optional<PartialFile> partialFile(PartialFile.Spec spec, WriteContext context) {
        requireWritable(spec.file(), spec.attributes());
        return ResumableStore.super.partialFile(spec, context);
    }

    @Override
    public Staged reopen(Location temporary, long length, Attributes attributes) {
        return start("write in", temporary.parent(), lease -> {
            Connection connection = lease.connection();
            // If it has been sealed, it may be read-only.
            if (setsAttributes() && attributes.whileWriting() != attributes.mode()) {
                int mode = connection.lstat(temporary).await().mode();
                connection.set(temporary, Stat.ofMode(mode | 0600)).await();
            }
            return new SftpStaged(
                    this,
                    temporary,
                    attributes,
                    lease,
                    connection.openToWrite(temporary).await(),
                    length);
        });
    }

    void publish(Location temporary, Location target, boolean replace, boolean durable) {
        run("publish", target, files -> {
            if (replace) {
                files.connection().rename(temporary, target, true).await();
            } else {
                files.renameToFreeName(temporary, target);
            }
            if (durable) {
                files.syncFolders(target);
            }
        });
    }

    @Override
    public void update(Location file, Metadata metadata) {
        requireNoFields(file, metadata);
        if (metadata.modified() != null || metadata.accessed() != null) {
            // The protocol sets both times or neither.
            run("update", file, files -> {
                Entry old = files.connection().lstat(file).await().toEntry(file);
                Stat times = Stat.ofTimes(
                        requireNonNullElse(metadata.accessed(), old.accessed()),
                        requireNonNullElse(metadata.modified(), old.modified()));
                files.connection().set(file, times).await();
            });
        }
    }

    @Override
    public void narrow(Entry file, int mode) {
        run("change the mode of", file.location(), files -> {
            int now = files.connection().lstat(file.location()).await().mode();
            files.connection().set(file.location(), Stat.ofMode(now & mode)).await();
        });
    }

    /** With no mode, the server's umask decides. Some servers would not apply it to 0777. */
    private Stat folderMode(int mode) {
        return mode == 0777 || !setsAttributes() ? Stat.NONE : Stat.ofMode(mode);
    }

    @Override
    public void createFolder(Location folder, int mode) {
        run("create", folder, files -> files.createFolder(folder, folderMode(mode)));
    }

    @Override
    public void moveAside(Location file, Location to) {
        run("move " + namespace.reference(file) + " to", to, files -> {
            files.createFolder(to.parent(), folderMode(Attributes.PRIVATE_FOLDER));
            try {
                files.renameToFreeName(file, to);
            } catch (SftpException e) {
                Failure failure = failures.of("move " + namespace.reference(file) + " to", to, e);
                // That is all that a server says of a rename between two mounts, which core then does without.
                throw failure.fault() == Fault.FAILED && files.stat(file).isPresent()
                        ? Failure.denied(failure.getMessage() + "; are they on two file systems?")
                        : failure;
            }
        });
    }

    @Override
    public void rename(Location file, Location to) {
        run("move " + namespace.reference(file) + " to", to, files -> files.renameToFreeName(file, to));
    }

    @Override
    public boolean passOnTheSameAccess(Location folder, Location other) {
        return groupOf(folder).equals(groupOf(other));
    }

    private Optional<Long> groupOf(Location folder) {
        return call("read", folder, files -> files.stat(folder)).map(Stat::group);
    }

    @Override
    public void remove(Location location) {
        run("remove", location, files -> files.remove(location));
    }

    @Override
    public List<Probe> connectionProbes() {
        return List.of(new Probe("login", () -> call("reach", root, files -> describe(files.connection()))));
    }

    private String describe(Connection connection) {
        String found =
                namespace.origin() + " has a known host key and takes the login; it runs " + connection.describe();
        if (isWritable() && !connection.has(Connection.POSIX_RENAME)) {
            found += ". It has no " + Connection.POSIX_RENAME + ", so new files land whole, but none is replaced";
        }
        if (isWritable() && !connection.has(Connection.FSYNC)) {
            found += ". It has no " + Connection.FSYNC + ", so no source is removed on the strength of a copy here";
        }
        return found;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            pool.leave();
        }
    }
}
