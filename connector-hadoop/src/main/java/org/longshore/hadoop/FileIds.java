package org.longshore.hadoop;

import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** Tells a file from one that took its name. */
final class FileIds {
    private FileIds() {}

    /** The number of its inode, or 0 if the server gives none, as some gateways do. */
    static long of(FileStatus file) {
        return file instanceof HdfsFileStatus hdfs ? Math.max(0, hdfs.getFileId()) : 0;
    }

    static boolean isSame(FileStatus one, FileStatus other) {
        return of(one) > 0
                ? of(one) == of(other)
                : one.isFile() == other.isFile()
                        && one.getLen() == other.getLen()
                        && one.getModificationTime() == other.getModificationTime();
    }
}
