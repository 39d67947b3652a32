package org.longshore.spi;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a store says about one name.
 *
 * @param changed the last change of any kind, as far as the store can tell
 * @param version opaque; differs whenever the content may
 * @param inode what stays the same when it is renamed; null if the store has no such thing
 */
public record Entry(
        Location location,
        Kind kind,
        long size,
        int mode,
        Instant created,
        Instant modified,
        Instant accessed,
        Instant changed,
        String version,
        @Nullable Inode inode) {
    /**
     * A file or folder apart from its names.
     *
     * @param volume the file system that it is on. Unlike the number, this may change with a reboot
     * @param links how many names a file has
     */
    public record Inode(long volume, long number, int links) {}

    public Entry(
            Location location,
            Kind kind,
            long size,
            int mode,
            Instant created,
            Instant modified,
            Instant accessed,
            Instant changed,
            String version) {
        this(location, kind, size, mode, created, modified, accessed, changed, version, null);
    }

    /** The same file, shown under another name or with another size. */
    public Entry shownAs(Location name, long length) {
        return new Entry(name, kind, length, mode, created, modified, accessed, changed, version, inode);
    }

    /** 0 if the store has none. */
    public long inodeNumber() {
        return inode == null ? 0 : inode.number();
    }

    /** The volume and the number, for a record of which folder this is. Empty text if the store has none. */
    public String inodeText() {
        return inode == null ? "" : inode.volume() + ":" + inode.number();
    }

    public enum Kind {
        FILE,
        FOLDER,
        /** A link, pipe, socket or device. */
        OTHER
    }

    public boolean isFile() {
        return kind == Kind.FILE;
    }

    public boolean isFolder() {
        return kind == Kind.FOLDER;
    }

    /** The fields that every document has. They describe the file, so they are not stored with it. */
    public List<Field> fields() {
        return List.of(
                new Field("CREATED", Long.toString(created.getEpochSecond())),
                new Field("LASTMODIFIED", Long.toString(modified.getEpochSecond())),
                new Field("LASTACCESSED", Long.toString(accessed.getEpochSecond())),
                new Field("LASTCHANGED", Long.toString(changed.getEpochSecond())),
                new Field("FILESIZE", Long.toString(size)));
    }
}
