package org.longshore.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.PrivilegedAction;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.longshore.tools.demo.HdfsServer;
import org.longshore.tools.process.Workspace;

/**
 * A real HDFS in its own process. It keeps its ports and files when it is started again. The tests and their connectors
 * are an ordinary account, which may create folders in {@code /}.
 */
public final class Hdfs {
    /** A task that needs these rights can say {@code ProxyUser=hdfs}. */
    public static final String SUPERUSER = "hdfs";

    private static final UserGroupInformation ADMINISTRATOR = UserGroupInformation.createRemoteUser(SUPERUSER);

    private final HdfsServer server;
    private final AtomicInteger folders = new AtomicInteger();

    Hdfs(Workspace workspace, String... settings) {
        String proxy = "hadoop.proxyuser." + System.getProperty("user.name");
        String[] all = Stream.concat(
                        Stream.of(proxy + ".hosts=127.0.0.1", proxy + ".users=" + SUPERUSER), Stream.of(settings))
                .toArray(String[]::new);
        server = new HdfsServer(workspace, all).runAs(SUPERUSER);
    }

    public Hdfs start() {
        server.start();
        Await.until("this JVM's client to reach HDFS", this::answers);
        return this;
    }

    /** After a restart, the client finds out that its old connection is dead only by failing a call. */
    private boolean answers() {
        try {
            superuser().setPermission(new Path("/"), new FsPermission((short) 01777));
            return client().exists(new Path("/"));
        } catch (IOException deadConnection) {
            return false;
        }
    }

    public void stop() {
        server.program().stop();
    }

    public void kill() {
        server.program().kill();
    }

    public HdfsServer server() {
        return server;
    }

    /** With no final slash. */
    public String uri() {
        return server.uri();
    }

    /** A folder that no other test uses. It is not created. */
    public HdfsFolder newFolder() {
        return folder("/test-" + folders.incrementAndGet());
    }

    public HdfsFolder folder(String path) {
        return new HdfsFolder(this, path);
    }

    /** Hadoop's own client, as the ordinary account. It is shared, so do not close it. */
    public FileSystem client() {
        try {
            return FileSystem.get(URI.create(uri()), new Configuration());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same for what only an administrator may do: quotas, safe mode, zones and owners. */
    public DistributedFileSystem superuser() {
        return ADMINISTRATOR.doAs((PrivilegedAction<DistributedFileSystem>) () -> (DistributedFileSystem) client());
    }
}
