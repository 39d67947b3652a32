package org.longshore.e2e.hdfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.hdfs.Stores.NO_METADATA;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.hdfs.Stores.Opened;

/** The mode that a new file gets from its source, {@code Permissions}, the umask and a default ACL. */
class PermissionsIT {
    @AutoClose
    private final Stores stores = new Stores();

    private final HdfsFolder folder = Shared.hdfs().newFolder();
    private final FileSystem hdfs = Shared.hdfs().client();

    @ParameterizedTest
    @CsvSource({
        "hdfs, 600, 664, 600",
        "webhdfs, 600, 664, 600",
        "hdfs, 640, 666, 640",
        "hdfs, 640, 600, 600",
        "hdfs, 640, 444, 440",
        "hdfs, 440, 644, 440",
        "hdfs, , 600, 600",
        "hdfs, , 400, 400",
        "webhdfs, , 640, 640",
        "hdfs, , 664, 664"
    })
    void aDefaultAclWidensNeitherPermissionsNorTheSource(String scheme, String setting, String source, String landed)
            throws IOException {
        defaultAcl("r-x");
        Opened task = stores.open(Stores.uri(scheme, folder), setting == null ? "" : "Permissions=" + setting);

        task.put("sub/a", new byte[1], Integer.parseInt(source, 8), NO_METADATA);

        assertThat(modeOf("sub/a")).isEqualTo(landed);
        var acl = hdfs.getAclStatus(folder.file("sub/a"));
        assertThat(acl.getEntries())
                .filteredOn(entry -> "bob".equals(entry.getName()))
                .extracting(acl::getEffectivePermission)
                .containsExactly(new FsPermission(landed).getGroupAction());
    }

    @Test
    void aReadOnlyFileIsNoWiderThanTheDefaultAclAllows() throws IOException {
        defaultAcl("---");

        stores.open(folder.uri()).put("a", new byte[1], 0444, NO_METADATA);

        assertThat(modeOf("a")).isEqualTo("440");
    }

    @Test
    void permissionsTakesThePlaceOfTheUmask() throws IOException {
        String umask = "Hadoop.fs.permissions.umask-mode=077";

        stores.open(folder.uri(), umask).put("masked", new byte[1], 0666, NO_METADATA);
        stores.open(folder.uri(), "Permissions=664").put("wide", new byte[1], 0666, NO_METADATA);

        assertThat(List.of(modeOf("masked"), modeOf("wide"))).containsExactly("600", "664");
    }

    @Test
    void permissionsLeavesFoldersUsable() throws IOException {
        Opened task = stores.open(folder.uri(), "Permissions=640");
        task.put("sub/a", "1");

        task.store().moveAside(task.at("sub/a"), task.at("aside/a"));

        assertThat(modeOf("aside/a")).isEqualTo("640");
        assertThat(List.of(modeOf("sub"), modeOf("aside"))).allMatch(mode -> mode.startsWith("7"));
    }

    private void defaultAcl(String others) throws IOException {
        hdfs.mkdirs(folder.file(""));
        hdfs.modifyAclEntries(
                folder.file(""),
                AclEntry.parseAclSpec("default:group::rwx,default:user:bob:rwx,default:other::" + others, true));
    }

    private String modeOf(String name) throws IOException {
        return Integer.toOctalString(
                hdfs.getFileStatus(folder.file(name)).getPermission().toShort() & 0777);
    }
}
