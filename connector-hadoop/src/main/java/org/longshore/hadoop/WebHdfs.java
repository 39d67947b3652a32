package org.longshore.hadoop;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.text.Normalizer;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.web.WebHdfsFileSystem;
import org.longshore.spi.Failure;

/** Makes up for the two ways in which HDFS over HTTP does something else than it was asked, without an error. */
final class WebHdfs {
    private WebHdfs() {}

    /**
     * HttpFS ignores a rename's options. It answers "false" if a file is in the way, which Hadoop's client does not
     * read, and moves the file into a folder that is. So this looks at where the file is afterwards.
     */
    static void rename(WebHdfsFileSystem fs, Path from, Path to, Options.Rename option) throws IOException {
        FileStatus moving = fs.getFileStatus(from);
        fs.rename(from, to, option);
        FileStatus there = fs.getFileStatus(to);
        if (FileIds.isSame(moving, there) && (FileIds.of(moving) > 0 || !fs.exists(from))) {
            return;
        }
        String target = to.toUri().getPath();
        if (there.isDirectory()) {
            fs.rename(child(to, from.getName()), from);
            throw new FileAlreadyExistsException(target + " is a folder");
        }
        if (!fs.exists(from)) {
            throw new FileNotFoundException(target + " was replaced before its rename could be confirmed");
        }
        if (option == Options.Rename.NONE) {
            throw new FileAlreadyExistsException(target + " already exists");
        }
        throw Failure.denied(
                "cannot replace " + target + ": " + fs.getUri()
                        + " does not rename over a file, as is the case with HttpFS; use hdfs://, or the NameNode's own WebHDFS");
    }

    /** A path by which this file can be read. */
    static Path forReading(FileSystem fs, Path file) throws IOException {
        return survivesRedirect(fs, file) ? file : byNumber(fs, file);
    }

    /** A path by which this file, whose own name is ASCII, can be created. */
    static Path forCreating(FileSystem fs, Path file) throws IOException {
        if (survivesRedirect(fs, file)) {
            return file;
        }
        fs.mkdirs(file.getParent());
        return child(byNumber(fs, file.getParent()), file.getName());
    }

    /** The NameNode composes accents in the address that sends us to a DataNode, which then names another file. */
    private static boolean survivesRedirect(FileSystem fs, Path path) {
        return !(fs instanceof WebHdfsFileSystem)
                || Normalizer.isNormalized(path.toUri().getPath(), Normalizer.Form.NFC);
    }

    private static Path byNumber(FileSystem fs, Path path) throws IOException {
        FileStatus named = fs.getFileStatus(path);
        Path numbered = new Path("/.reserved/.inodes/" + FileIds.of(named));
        // A Router has no such path, or has that of another of its clusters.
        if (FileIds.of(named) <= 0
                || !fs.exists(numbered)
                || fs.getFileStatus(numbered).getModificationTime() < named.getModificationTime()) {
            throw Failure.invalid(path.toUri().getPath() + " is not in Unicode's composed form (NFC), and "
                    + fs.getUri() + " would take it for the name that is; rename it, or use an hdfs:// root");
        }
        return numbered;
    }

    private static Path child(Path folder, String name) {
        return new Path(null, null, folder.toUri().getPath() + "/" + name);
    }
}
