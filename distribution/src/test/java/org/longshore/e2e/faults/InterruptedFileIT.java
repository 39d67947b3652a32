package org.longshore.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Hdfs;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Outcomes;
import org.longshore.e2e.harness.Pair;
import org.longshore.e2e.harness.Proxy;
import org.longshore.e2e.harness.S3Folder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.spi.Checksum;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Outcome;
import org.longshore.tools.process.Program;

/** A large file whose connections are cut, and whose connectors get {@code kill -9}, while it is on its way. */
class InterruptedFileIT {
    private static final int MIB = 1 << 20;

    @AutoClose
    private final Site site = new Site();

    private byte[] write(int mebibytes) throws IOException {
        byte[] bytes = new byte[mebibytes * MIB + 17];
        new Random(1).nextBytes(bytes);
        Files.write(site.folder("docs").resolve("large"), bytes);
        return bytes;
    }

    private Connector sender(Connector receiver, Proxy link, String uri, String... lines) {
        return site.filesystem(
                site.folder("docs"), receiver, "", "TargetUri=" + uri, link.setting(), String.join("\n", lines));
    }

    private Program startSync(Connector sender) {
        return site.start(Launcher.command("filesystem", "sync", sender.config()));
    }

    /** The dead sender's requests stay open at the target, as they do when its host loses power. */
    @Test
    void aFileGoesOnOverSeveralStreamsAndGetsWholeBlocks() throws IOException {
        byte[] bytes = write(40);
        HdfsFolder folder = Pair.HDFS.hdfs().folder(Pair.HDFS.path() + "/tuned/interrupted");
        try (Proxy link = new Proxy(Pair.HADOOP.port())) {
            Connector sender = sender(Pair.HADOOP, link, folder.uri(), "PartSize=512KB");
            Proxy.Trap late = link.holdAllAfter(36L * MIB);
            Program killed = startSync(sender);
            late.awaitSprung();
            killed.kill();
            assertThat(folder.names()).isNotEmpty().allMatch(name -> name.startsWith(".longshore-"));
            assertThat(sender.run("status").stdout()).containsPattern("parts +[\\d.]+ MiB in 1 file not yet whole");
            assertThat(Pair.HADOOP.run("why", folder.uri() + "/large").stdout())
                    .containsPattern("A file of this name is unfinished: \\d+ of its " + bytes.length + " bytes");

            sender.sync();

            assertThat(link.requestBytes()).isLessThan(bytes.length + 8L * MIB);
            assertThat(link.mostStreams()).isGreaterThan(1);
        }
        assertThat(folder.names()).containsExactly("large");
        DistributedFileSystem admin = folder.hdfs().superuser();
        FileStatus landed = admin.getFileStatus(folder.file("large"));
        try (InputStream content = admin.open(landed.getPath())) {
            assertThat(Checksum.of(content.readAllBytes())).isEqualTo(Checksum.of(bytes));
        }
        assertThat(List.of(landed.getOwner(), landed.getPermission().toString()))
                .containsExactly("etl", "rw-r-----");
        // Twenty blocks and the last bytes, and one more for each stream that was cut.
        assertThat(admin.getFileBlockLocations(landed, 0, bytes.length)).hasSizeBetween(21, 25);
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"hdfs", "disk", "s3", "sftp"})
    void eachTargetGoesOnAfterALostConnectionAndAfterEitherSideIsKilled(String kind) throws Exception {
        byte[] bytes = write(kind.equals("s3") ? 256 : 96);
        try (Target target = open(kind)) {
            Target.Folder folder = target.newFolder();
            Connector receiver =
                    target.connector(kind.equals("hdfs") ? "BlockSize=4MB" : "").serve();
            try (Proxy link = new Proxy(receiver.port())) {
                Connector sender = sender(receiver, link, folder.uri(), "PartSize=1MB");
                List<Proxy.Trap> traps = Stream.of(6, 7, 9)
                        .map(tenths -> link.holdAllAfter(bytes.length / 10L * tenths))
                        .toList();
                Program killed = startSync(sender);
                traps.get(0).awaitSprung().cut();
                traps.get(1).awaitSprung();
                receiver.kill();
                traps.get(1).cut();
                receiver.serve();
                traps.get(2).awaitSprung();
                killed.kill();
                assertThat(folder.files().keySet()).isNotEmpty().allMatch(name -> name.startsWith(".longshore-"));

                sender.sync();

                // To start afresh after any one of the three would cost six tenths.
                assertThat(link.requestBytes()).isLessThan(bytes.length / 10L * 15);
                assertThat(receiver.output()).containsPattern("large goes on after \\d+ of " + bytes.length + " bytes");
            }
            assertThat(folder.files()).containsOnlyKeys("large");
            assertThat(folder.openUploads()).isEmpty();
            assertThat(Checksum.of(folder.read("large").orElseThrow())).isEqualTo(Checksum.of(bytes));
        }
    }

    /** Both ends are in one process, whose connection to the storage is lost before it is killed. */
    @Tag("full")
    @Test
    void aCopyToS3GoesOnAndThePartsOfAFileThatHasLeftAreAborted() throws Exception {
        byte[] bytes = write(160);
        S3Folder folder = Shared.s3().newFolder();
        try (Proxy link = Proxy.ofAllTraffic(Shared.s3().port())) {
            List<String> options = folder.server()
                    .linesThrough("http://127.0.0.1:" + link.port())
                    .lines()
                    .map(line -> "--set=" + line)
                    .toList();
            Proxy.Trap lost = link.holdAllAfter(100L * MIB);
            Proxy.Trap late = link.holdAllAfter(150L * MIB);
            Program killed = copy(folder.uri(), options);
            lost.awaitSprung().cut();
            late.awaitSprung();
            killed.kill();
            late.cut();

            assertThat(Outcomes.assertSucceeds(copy(folder.uri(), options).awaitExit())
                            .output())
                    .contains("large goes on after");
            assertThat(link.requestBytes()).isLessThan(bytes.length + 90L * MIB);
            assertThat(Checksum.of(folder.bytes("large"))).isEqualTo(Checksum.of(bytes));

            write(150);
            late = link.holdAllAfter(20L * MIB);
            killed = copy(folder.uri(), options);
            late.awaitSprung();
            killed.kill();
            late.cut();
            assertThat(folder.uploads()).hasSize(1);
            Files.delete(site.path("docs/large"));
            Outcomes.assertSucceeds(copy(folder.uri(), options).awaitExit());
        }
        assertThat(folder.uploads()).isEmpty();
        assertThat(folder.allNames()).noneMatch(name -> name.endsWith(".tmp"));
    }

    /** A snapshot that is taken meanwhile keeps HDFS from joining the parts, which are then copied. */
    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"hdfs", "webhdfs"})
    void aCopyToHdfsGoesOnAlsoOverWebHdfsAndUnderASnapshot(String scheme) throws Exception {
        byte[] bytes = write(24);
        Hdfs hdfs = Shared.hdfs();
        HdfsFolder folder = hdfs.newFolder();
        hdfs.client().mkdirs(folder.file(""));
        hdfs.superuser().allowSnapshot(folder.file(""));
        String uri = scheme.equals("hdfs")
                ? folder.uri()
                : "webhdfs://" + URI.create(hdfs.server().webHdfsUrl()).getAuthority() + folder.path();
        Program killed = copy(uri, List.of("--set=BlockSize=1MB", "--set=MaxBytesPerSecond=4MB"));
        Await.until(
                "half of the file",
                () -> hdfs.client().getContentSummary(folder.file("")).getLength() >= 12 * MIB);
        killed.kill();
        if (scheme.equals("hdfs")) {
            hdfs.client().createSnapshot(folder.file(""));
        }

        Outcome again = copy(uri, List.of("--set=BlockSize=1MB")).awaitExit();

        assertThat(Outcomes.assertSucceeds(again).output()).contains("large goes on after");
        assertThat(folder.names()).containsExactly("large");
        assertThat(Checksum.of(folder.bytes("large"))).isEqualTo(Checksum.of(bytes));
    }

    private Program copy(String target, List<String> options) {
        ProcessBuilder command = Launcher.command(Stream.concat(
                        Stream.of("copy", site.path("docs"), target, "--set=SettleTime=0", "--set=PartSize=1MB"),
                        options.stream())
                .toArray());
        command.environment().put("XDG_STATE_HOME", site.path("ledgers").toString());
        return site.start(command);
    }

    private Target open(String kind) throws IOException {
        return switch (kind) {
            case "hdfs" -> new HdfsTarget(site, Shared.hdfs());
            case "s3" -> new S3Target(site);
            case "sftp" -> new SftpTarget(site);
            default -> new DiskTarget(site);
        };
    }

    private record DiskTarget(Site site) implements Target {
        @Override
        public Connector connector(String... lines) {
            return site.connector("filesystem", "[FetchTasks]\n0=Out\n[Out]\nDirectoryPathCSVs=out\nWritable=True\n");
        }

        @Override
        public Folder newFolder() {
            return new SftpTarget.OnDisk(site.folder("out").toString(), site.folder("out"));
        }

        @Override
        public Set<Fault> ownFaults() {
            return Set.of();
        }

        @Override
        public AutoCloseable inflict(Fault fault, Folder folder, Random random) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {}
    }
}
