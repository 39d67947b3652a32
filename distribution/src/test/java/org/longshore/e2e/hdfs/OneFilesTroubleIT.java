package org.longshore.e2e.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.hdfs.Stores.assertFails;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.hdfs.Stores.Opened;
import org.longshore.spi.Checksum;
import org.longshore.spi.Fault;

/** What HDFS refuses for one file is no outage, which would hold up all the others. */
class OneFilesTroubleIT {
    @AutoClose
    private final Stores stores = new Stores();

    private final HdfsFolder folder = Shared.hdfs().newFolder();
    private final FileSystem hdfs = Shared.hdfs().client();

    @ParameterizedTest
    @ValueSource(strings = {"hdfs", "webhdfs"})
    void aPathThatIsTooDeep(String scheme) {
        Opened task = stores.open(Stores.uri(scheme, folder));

        assertFails(Fault.INVALID, "1000 levels", () -> task.put("d/".repeat(1001) + "a", "1"));
    }

    @Test
    void aLargeFileThatWebHdfsRefusesEarly() throws IOException {
        hdfs.mkdirs(folder.file(""), new FsPermission("555"));
        Opened task = stores.open(Stores.uri("webhdfs", folder));

        assertFails(Fault.DENIED, "Permission denied", () -> task.put("a", new byte[30 << 20]));
    }

    @Test
    void anErrorThatWeDoNotKnow() throws IOException {
        try (Gateway gateway = new Gateway(folder)) {
            Opened task = stores.open(gateway.uri());

            gateway.refuse("CREATE", "com.example.PolicyException", "not on a Tuesday");
            assertFails(Fault.FAILED, "not on a Tuesday", () -> task.put("a", "1"));
            gateway.refuse("CREATE", 500);
            assertFails(Fault.FAILED, "500", () -> task.put("a", "1"));
            gateway.refuse("CREATE", 503);
            assertFails(Fault.UNAVAILABLE, "503", () -> task.put("a", "1"));
        }
    }

    @Test
    void aBlockThatIsCorrupt() throws IOException {
        Opened task = stores.open(folder.uri(), "Hadoop.dfs.client.retry.window.base=1");
        task.put("a", "right");
        String block = ((DistributedFileSystem) hdfs)
                .getClient()
                .getLocatedBlocks(task.at("a").path(), 0)
                .get(0)
                .getBlock()
                .getBlockName();
        // Blocks lie in numbered folders, and other tests' blocks come and go beside this one.
        long id = Long.parseLong(block.substring("blk_".length()));
        try (var pools = Files.find(
                Shared.hdfs().server().data(),
                3,
                (path, attributes) -> path.toString().contains("/BP-"))) {
            Files.writeString(
                    pools.findFirst()
                            .orElseThrow()
                            .resolve("current/finalized/subdir%d/subdir%d/%s"
                                    .formatted((id >> 16) & 31, (id >> 8) & 31, block)),
                    "wrong");
        }

        // The first reader finds the damage. The NameNode knows of it when the second comes.
        assertFails(Fault.FAILED, "fsck", () -> task.bytes("a"));
        assertFails(Fault.FAILED, "fsck", () -> task.bytes("a"));
    }

    @Test
    void bothSpellingsOfAnAccentAreFilesOfTheirOwnOverWebHdfs() throws IOException {
        String composed = "caf\u00e9";
        String combining = "cafe\u0301";
        List<String> names = List.of(composed, combining, "in/" + composed + "/a", "in/" + combining + "/a");
        Opened task = stores.open(Stores.uri("webhdfs", folder));

        for (String name : names) {
            task.put(name, "old");
            task.put(name, name);
        }

        assertThat(folder.names()).containsExactlyInAnyOrderElementsOf(names);
        for (String name : names) {
            assertThat(task.text(name)).isEqualTo(name);
            assertThat(task.store().checksum(task.entry(name))).isEqualTo(Checksum.of(name.getBytes(UTF_8)));
        }
    }
}
