package org.longshore.hadoop;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;

/**
 * A file that is being read. Its errors are sorted {@link Failure}s. Hadoop's client asks for further blocks by the
 * file's name, so after a replace it would go on with the new file's. This stream fails instead.
 */
final class HadoopInput extends FSInputStream {
    private static final long END = -1;

    private final Cluster cluster;
    private final String reading;
    private final Path path;
    private final FileStatus opened;
    private final FSDataInputStream content;
    private @Nullable Long confirmedBlock;

    private HadoopInput(Cluster cluster, String reading, FileSystem fs, Path path) throws IOException {
        this.cluster = cluster;
        this.reading = reading;
        this.path = path;
        opened = fs.getFileStatus(path);
        content = fs.open(WebHdfs.forReading(fs, path));
    }

    /** {@code reading} reads like "read hdfs://host/a". There are no bytes at an offset beyond the end. */
    static FSDataInputStream open(Cluster cluster, String reading, Path path, long offset) {
        return cluster.call(reading, fs -> {
            HadoopInput input = new HadoopInput(cluster, reading, fs, path);
            if (offset > 0) {
                input.seek(Math.min(offset, input.length()));
            }
            return new FSDataInputStream(input);
        });
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        try {
            boolean first = confirmedBlock == null && content.getPos() == 0;
            int count = content.read(bytes, offset, length);
            Long block = currentBlock();
            if (!first && !block.equals(confirmedBlock)) {
                requireSameFile();
            }
            confirmedBlock = block;
            return count;
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** WebHDFS hides its blocks, and may reconnect within one, so there the end of the file counts as one more. */
    private long currentBlock() throws IOException {
        if (content instanceof HdfsDataInputStream hdfs) {
            ExtendedBlock block = hdfs.getCurrentBlock();
            return block == null ? END : block.getBlockId();
        }
        return content.getPos() >= opened.getLen() ? END : content.getPos() / Math.max(1, opened.getBlockSize());
    }

    private void requireSameFile() {
        boolean same = cluster.call(reading, fs -> {
            try {
                return FileIds.isSame(opened, fs.getFileStatus(path));
            } catch (FileNotFoundException gone) {
                return false;
            }
        });
        if (!same) {
            throw Failure.unavailable(
                    "cannot " + reading + ": it was removed or replaced while it was read; try again");
        }
    }

    private Failure explain(IOException e) {
        requireSameFile();
        Failure failure = cluster.sort(reading, e);
        return failure.fault() == Fault.UNAVAILABLE && cluster.call(reading, this::hasLostABlock)
                ? HadoopFailures.damaged("cannot " + reading + ": ", "one of its blocks is missing or corrupt")
                : failure;
    }

    /** The client's error is the same when the DataNodes are down, so only the NameNode can tell. */
    private boolean hasLostABlock(FileSystem fs) throws IOException {
        for (BlockLocation block : fs.getFileBlockLocations(path, 0, opened.getLen())) {
            if (block.isCorrupt()
                    || (block.getNames().length == 0 && fs.getStatus(path).getCapacity() > 0)) {
                return true;
            }
        }
        return false;
    }

    /** The NameNode's figure leaves out the last block of a file that is still open. */
    private long length() {
        return content instanceof HdfsDataInputStream hdfs ? hdfs.getVisibleLength() : opened.getLen();
    }

    @Override
    public void seek(long position) throws EOFException {
        if (position < 0 || position > length()) {
            throw new EOFException("it has no byte " + position);
        }
        try {
            content.seek(position);
        } catch (IOException e) {
            throw explain(e);
        }
    }

    @Override
    public long getPos() throws IOException {
        return content.getPos();
    }

    @Override
    public int available() throws IOException {
        return content.available();
    }

    @Override
    public boolean seekToNewSource(long position) {
        return false;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(content);
    }
}
