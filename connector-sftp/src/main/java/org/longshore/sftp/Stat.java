package org.longshore.sftp;

import java.time.Instant;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.sftp.common.SftpConstants;
import org.longshore.spi.Entry;
import org.longshore.spi.Location;

/**
 * A file's attributes in version 3 of SFTP. A server may leave out any of them, and those are {@link #UNKNOWN}.
 *
 * @param permissions the mode, with the bits of the file's type
 * @param accessed in seconds since 1970, as is {@code modified}
 */
record Stat(long size, int permissions, long accessed, long modified, long group) {
    static final int UNKNOWN = -1;
    static final Stat NONE = new Stat(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN);

    static Stat ofMode(int mode) {
        return new Stat(UNKNOWN, mode, UNKNOWN, UNKNOWN, UNKNOWN);
    }

    /** The protocol's times have 32 bits and no sign, so a date before 1970 or after 2105 gets the nearest that fits. */
    static Stat ofTimes(Instant accessed, Instant modified) {
        return new Stat(UNKNOWN, UNKNOWN, seconds(accessed), seconds(modified), UNKNOWN);
    }

    private static long seconds(Instant time) {
        return Math.max(0, Math.min(0xffff_ffffL, time.getEpochSecond()));
    }

    static Stat read(Buffer from) {
        int flags = from.getInt();
        long size = (flags & SftpConstants.SSH_FILEXFER_ATTR_SIZE) == 0 ? UNKNOWN : from.getLong();
        // The owner's number comes first, and the group's after it.
        long group = (flags & SftpConstants.SSH_FILEXFER_ATTR_UIDGID) == 0 ? UNKNOWN : from.getLong() & 0xffff_ffffL;
        int permissions = (flags & SftpConstants.SSH_FILEXFER_ATTR_PERMISSIONS) == 0 ? UNKNOWN : from.getInt();
        boolean hasTimes = (flags & SftpConstants.SSH_FILEXFER_ATTR_ACMODTIME) != 0;
        Stat stat = new Stat(
                size, permissions, hasTimes ? from.getUInt() : UNKNOWN, hasTimes ? from.getUInt() : UNKNOWN, group);
        for (int left = (flags & SftpConstants.SSH_FILEXFER_ATTR_EXTENDED) == 0 ? 0 : from.getInt(); left > 0; left--) {
            from.getBytes();
            from.getBytes();
        }
        return stat;
    }

    /** For a request that sets attributes. It never sets the size. */
    void write(Buffer to) {
        to.putInt((permissions == UNKNOWN ? 0 : SftpConstants.SSH_FILEXFER_ATTR_PERMISSIONS)
                | (modified == UNKNOWN ? 0 : SftpConstants.SSH_FILEXFER_ATTR_ACMODTIME));
        if (permissions != UNKNOWN) {
            to.putInt(permissions);
        }
        if (modified != UNKNOWN) {
            to.putUInt(accessed);
            to.putUInt(modified);
        }
    }

    private boolean is(int type) {
        return (permissions & SftpConstants.S_IFMT) == type;
    }

    boolean isFile() {
        return is(SftpConstants.S_IFREG);
    }

    boolean isFolder() {
        return is(SftpConstants.S_IFDIR);
    }

    boolean isLink() {
        return is(SftpConstants.S_IFLNK);
    }

    int mode() {
        return permissions & 0777;
    }

    /** Whether it tells what this is and, for a file, when it changes. */
    boolean isComplete() {
        return permissions != UNKNOWN && !is(0) && (!isFile() || (size != UNKNOWN && modified != UNKNOWN));
    }

    Entry toEntry(Location location) {
        Instant time = Instant.ofEpochSecond(Math.max(0, modified));
        return new Entry(
                location,
                isFile() ? Entry.Kind.FILE : isFolder() ? Entry.Kind.FOLDER : Entry.Kind.OTHER,
                Math.max(0, size),
                mode(),
                time,
                time,
                Instant.ofEpochSecond(Math.max(0, accessed)),
                time,
                size + " " + modified);
    }
}
