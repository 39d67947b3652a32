package org.longshore.hadoop;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsCreateModes;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Settings;
import org.longshore.spi.Attributes;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Field;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Namespace;
import org.longshore.spi.Staged;

/** A new file in HDFS. */
final class HadoopStaged implements Staged {
    private static final int BUFFER = 64 * 1024;
    private static final int CHUNK = HdfsClientConfigKeys.DFS_BYTES_PER_CHECKSUM_DEFAULT;
    /** Setting times and fields takes these rights, so a read-only file gets its mode last. */
    private static final int OWNER_WRITES = 0600;

    private final Cluster cluster;
    private final Namespace namespace;
    private final Path path;
    private final Attributes attributes;
    private final String writing;

    /** Null while it is closed. A file that is only to be sealed is never opened. */
    private @Nullable FSDataOutputStream content;

    private List<Field> lateFields = List.of();
    private boolean hasItsGroup;

    private HadoopStaged(Cluster cluster, Namespace namespace, Location temporary, Attributes attributes) {
        this.cluster = cluster;
        this.namespace = namespace;
        this.path = HadoopStore.path(temporary);
        this.attributes = attributes;
        this.writing = "write in " + namespace.reference(temporary.parent());
    }

    static HadoopStaged create(Cluster cluster, Namespace namespace, Location temporary, Attributes attributes) {
        HadoopStaged file = new HadoopStaged(cluster, namespace, temporary, attributes);
        file.content = cluster.call(file.writing, fs -> create(fs, WebHdfs.forCreating(fs, file.path), attributes));
        return file;
    }

    /** The file may have been sealed, and the config may have narrowed Permissions since it was created. */
    static HadoopStaged reopen(Cluster cluster, Namespace namespace, Location temporary, Attributes attributes) {
        HadoopStaged file = new HadoopStaged(cluster, namespace, temporary, attributes);
        file.step(file.writing, fs -> {
            int given = fs.getFileStatus(file.path).getPermission().toShort() & 0777;
            int wanted = (given & widestMode(attributes)) | OWNER_WRITES;
            if (wanted != given) {
                fs.setPermission(file.path, new FsPermission((short) wanted));
            }
            return true;
        });
        return file;
    }

    /** It starts a new block, which needs none of the DataNodes that have the last one. */
    private static FSDataOutputStream append(FileSystem fs, Path path, Attributes attributes) throws IOException {
        EnumSet<CreateFlag> flags = EnumSet.of(CreateFlag.APPEND, CreateFlag.NEW_BLOCK);
        if (attributes.durable()) {
            flags.add(CreateFlag.SYNC_BLOCK);
        }
        return fs instanceof DistributedFileSystem hdfs
                ? hdfs.append(path, flags, BUFFER, null)
                : fs.append(WebHdfs.forCreating(fs, path), BUFFER);
    }

    private static FSDataOutputStream create(FileSystem fs, Path path, Attributes attributes) throws IOException {
        Settings task = attributes.settings();
        FsPermission mode = modeWhileWriting(attributes);
        short replication = task.find(HadoopSettings.REPLICATION)
                .map(Integer::shortValue)
                .orElseGet(() -> fs.getDefaultReplication(path));
        long blockSize = task.find(HadoopSettings.BLOCK_SIZE).orElseGet(() -> fs.getDefaultBlockSize(path));
        if (!attributes.durable()) {
            return fs.create(path, mode, false, BUFFER, replication, blockSize, null);
        }
        if (!(fs instanceof DistributedFileSystem)) {
            throw Failure.denied(
                    "WebHDFS cannot sync a file to disk, so its source may not be removed; use an hdfs:// root, or keep the source");
        }
        return fs.create(
                path, mode, EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK), BUFFER, replication, blockSize, null);
    }

    /**
     * HDFS applies either the umask or the folder's default ACL to this. A default ACL's named entries are bounded by
     * its mask, and the mask by these group bits.
     */
    private static FsPermission modeWhileWriting(Attributes attributes) {
        FsPermission mode = new FsPermission((short) (widestMode(attributes) | OWNER_WRITES));
        // A mode that says what it is after masking is spared the client's umask.
        return attributes.settings().find(HadoopSettings.PERMISSIONS).isPresent()
                ? FsCreateModes.create(mode, mode)
                : mode;
    }

    private static int widestMode(Attributes attributes) {
        return attributes.mode()
                & attributes.settings().find(HadoopSettings.PERMISSIONS).orElse(0777);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (content == null) {
            step(writing, fs -> {
                content = append(fs, path, attributes);
                return true;
            });
        }
        // Over WebHDFS, the file may not exist until its stream is closed.
        if (requireNonNull(content) instanceof HdfsDataOutputStream) {
            giveGroup();
        }
        try {
            // An open stream knows its user. To say so again for each buffer would walk the whole stack.
            cluster.keepLoggedIn();
            fitFirstPacket(requireNonNull(content), length);
            content.write(bytes, offset, length);
        } catch (IOException e) {
            // This sorts the error as any other, and has a login that has lapsed made anew.
            step(writing, fs -> {
                throw e;
            });
        }
    }

    /** Until then the folder's group can read the file, and the parts of a large one may wait for days. */
    private void giveGroup() {
        if (!hasItsGroup) {
            attributes
                    .settings()
                    .find(HadoopSettings.GROUP)
                    .ifPresent(group -> step(writing, fs -> {
                        fs.setOwner(path, null, group);
                        return true;
                    }));
            hasItsGroup = true;
        }
    }

    /** Most small files come in one write, and a whole packet for each would be most of our garbage. Later packets are whole again. */
    private static void fitFirstPacket(FSDataOutputStream file, int length) {
        // An erasure-coded file has a subclass, with packets for each of its stripes.
        if (file.getPos() == 0 && file.getWrappedStream().getClass() == DFSOutputStream.class) {
            ((DFSOutputStream) file.getWrappedStream()).setChunksPerPacket(length / CHUNK + 2);
        }
    }

    @Override
    public void addFields(List<Field> fields) {
        lateFields = fields;
    }

    @Override
    public void suspend() {
        step(writing, fs -> {
            if (content != null) {
                if (attributes.durable()) {
                    content.hsync();
                }
                content.close();
                content = null;
            }
            return true;
        });
        giveGroup();
    }

    @Override
    public void seal() {
        suspend();
        step(writing, fs -> {
            HadoopMetadata.set(fs, path, new Metadata(null, null, lateFields));
            HadoopMetadata.set(fs, path, attributes.metadata());
            int widest = widestMode(attributes);
            if ((widest & OWNER_WRITES) != OWNER_WRITES) {
                short given = fs.getFileStatus(path).getPermission().toShort();
                fs.setPermission(path, new FsPermission((short) (given & widest)));
            }
            Optional<String> owner = attributes.settings().find(HadoopSettings.OWNER);
            if (owner.isPresent()) {
                fs.setOwner(path, owner.get(), null);
            }
            return true;
        });
    }

    @Override
    public void publish(Location target, boolean replace) {
        Options.Rename option = replace ? Options.Rename.OVERWRITE : Options.Rename.NONE;
        step(
                "publish " + namespace.reference(target),
                fs -> HadoopStore.rename(fs, path, HadoopStore.path(target), option));
    }

    // If our own temporary file is missing, someone removed it or a repeated rename had already worked.
    private void step(String doing, Cluster.Operation<Boolean> operation) {
        try {
            cluster.call(doing, operation);
        } catch (Failure failure) {
            throw failure.fault() == Fault.NOT_FOUND
                    ? Failure.unavailable("cannot " + doing + ": its temporary file is gone")
                    : failure;
        }
    }

    @Override
    public void abort() {
        IOUtils.closeQuietly(content);
        if (content != null && !(content instanceof HdfsDataOutputStream)) {
            try {
                // Over WebHDFS this is the first chance, and an interrupted part stays.
                giveGroup();
            } catch (Failure asInTheOutageThatInterruptedIt) {
                // The file gets its group before it is published, in any case.
            }
        }
    }
}
