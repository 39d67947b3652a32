package org.longshore.e2e.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.hdfs.Stores.NO_METADATA;
import static org.longshore.e2e.hdfs.Stores.assertFails;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.DataChecksum;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.hdfs.Stores.Opened;
import org.longshore.spi.Checksum;
import org.longshore.spi.Fault;
import org.longshore.spi.Staged;

/** Gateways, Routers, observers, and files that other programs write. */
class RealClustersIT {
    @AutoClose
    private final Stores stores = new Stores();

    private final HdfsFolder folder = Shared.hdfs().newFolder();
    private final FileSystem hdfs = Shared.hdfs().client();

    private static final int BLOCK = 1 << 20;

    @Test
    void aRenameThatHttpFsDidNotDoIsAFailure() throws IOException {
        try (Gateway httpFs = new Gateway(folder)) {
            Opened task = stores.open(httpFs.uri());
            task.put("a", "old");
            Staged staged = task.stage("a", "new");

            assertFails(Fault.CONFLICT, "already exists", () -> staged.publish(task.at("a"), false));
            assertFails(Fault.DENIED, "HttpFS", () -> staged.publish(task.at("a"), true));

            staged.publish(task.at("b"), false);
            assertThat(folder.texts()).containsOnly(entry("a", "old"), entry("b", "new"));
        }
    }

    @Test
    void aFileThatHttpFsMovedIntoAFolderHasNotLanded() throws IOException {
        try (Gateway httpFs = new Gateway(folder)) {
            Opened task = stores.open(httpFs.uri());
            task.put("a/kept", "1");
            Staged staged = task.stage("a", "new");

            assertFails(Fault.CONFLICT, "folder", () -> staged.publish(task.at("a"), false));

            staged.publish(task.at("b"), false);
            assertThat(folder.names()).containsOnly("a/kept", "b");
        }
    }

    @Test
    void theQuotaStepAsksAboutTheRootAlone() throws IOException {
        hdfs.mkdirs(folder.file("deep/root"));
        try (Gateway gateway = new Gateway(folder)) {
            quotaOf(stores.open(gateway.uri() + "/deep/root"));

            assertThat(gateway.requests()).containsExactly("GETQUOTAUSAGE " + folder.path() + "/deep/root");
        }
    }

    @Test
    void theQuotaStepPassesOnARouterWithQuotasOff() throws IOException {
        try (Gateway router = new Gateway(folder)) {
            router.refuse("GETQUOTAUSAGE", "java.io.IOException", "The quota system is disabled in Router.");

            assertThat(quotaOf(stores.open(router.uri()))).contains("disabled in Router");
        }
    }

    private static String quotaOf(Opened task) {
        return task.store().capacityProbes().get(0).attempt().get();
    }

    /** Hadoop's client fails on these blocks just as it does on those of a DataNode that has no composite CRC. */
    @Test
    void aFileWithNoCompositeChecksumIsReadBack() throws IOException {
        for (DataChecksum.Type type : List.of(DataChecksum.Type.CRC32C, DataChecksum.Type.CRC32)) {
            try (OutputStream part = hdfs.create(
                    folder.file(type.name()),
                    FsPermission.getFileDefault(),
                    EnumSet.of(CreateFlag.CREATE),
                    4096,
                    (short) 1,
                    BLOCK,
                    null,
                    new Options.ChecksumOpt(type, 512))) {
                part.write(new byte[1024]);
            }
        }
        hdfs.concat(folder.file("CRC32C"), new Path[] {folder.file("CRC32")});
        Opened task = stores.open(folder.uri());

        assertThat(task.store().checksum(task.entry("CRC32C"))).isEqualTo(Checksum.of(new byte[2048]));
    }

    @Test
    void aReadAcrossAReplaceGivesNoNewBytes() throws IOException {
        // Hadoop's client learns of ten blocks at a time, by the block size that it is configured with.
        Opened task = stores.open(folder.uri(), "Hadoop.dfs.blocksize=" + BLOCK);
        task.put("a", filled(11 * BLOCK, 'o'));
        Staged next = task.stage("a", filled(11 * BLOCK, 'n'), 0644, NO_METADATA);

        try (InputStream content = task.store().open(task.at("a"), 0)) {
            content.skipNBytes(10 * BLOCK - 1);
            assertThat(content.read()).isEqualTo('o');
            next.publish(task.at("a"), true);

            assertFails(Fault.UNAVAILABLE, "replaced while it was read", content::read);
        }
    }

    @Test
    void aReadOverWebHdfsNoticesAReplaceBeforeItsLastByte() throws IOException {
        Opened task = stores.open(Stores.uri("webhdfs", folder));
        task.put("a", "old");

        try (InputStream content = task.store().open(task.at("a"), 0)) {
            assertThat(content.read()).isEqualTo('o');
            task.put("a", "new");

            assertFails(Fault.UNAVAILABLE, "replaced while it was read", () -> content.readNBytes(2));
        }
    }

    private static byte[] filled(int size, char letter) {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, (byte) letter);
        return bytes;
    }

    /** The NameNode's counters are up to ten seconds old. */
    @Test
    @Tag("full")
    void eachReadThatAnObserverMayAnswerFollowsAnMsync() throws IOException {
        Opened task = stores.open(
                "hdfs://observed" + folder.path(),
                "Hadoop.dfs.nameservices=observed",
                "Hadoop.dfs.ha.namenodes.observed=a",
                // This cluster has no observer, and the client would stop looking for one.
                "Hadoop.dfs.client.failover.observer.probe.retry.period=0ms",
                "Hadoop.dfs.namenode.rpc-address.observed.a="
                        + URI.create(folder.uri()).getAuthority(),
                "Hadoop.dfs.client.failover.proxy.provider.observed="
                        + "org.apache.hadoop.hdfs.server.namenode.ha.ObserverReadProxyProvider");

        for (int i = 0; i < 20; i++) {
            assertThat(task.store().stat(task.at("a"))).isEmpty();
        }

        // No other test makes this call, so it shows when the counters are fresh.
        hdfs.getAllStoragePolicies();
        Await.until("fresh counters", () -> calls("GetStoragePolicies") > 0);
        assertThat(calls("Msync")).isGreaterThanOrEqualTo(20);
    }

    private static long calls(String method) throws IOException {
        URI counters = URI.create(Shared.hdfs().server().webHdfsUrl())
                .resolve("/jmx?qry=Hadoop:service=NameNode,name=RpcDetailedActivity*");
        try (InputStream json = counters.toURL().openStream()) {
            var count = Pattern.compile('"' + method + "NumOps\"\\s*:\\s*(\\d+)")
                    .matcher(new String(json.readAllBytes(), UTF_8));
            return count.find() ? Long.parseLong(count.group(1)) : 0;
        }
    }
}
