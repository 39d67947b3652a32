package org.longshore.sftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.longshore.config.Config;
import org.longshore.config.Settings;
import org.longshore.localsftp.MinaServer;
import org.longshore.localsftp.OpenSshServer;
import org.longshore.localsftp.SftpServer;
import org.longshore.spi.Connector;
import org.longshore.spi.Location;
import org.longshore.spi.StagingStore;
import org.longshore.spi.StoreContract;

/** The contract, on both servers. */
class SftpStoreTest {
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    private abstract static class Contract extends StoreContract {
        private Path folder;
        private final Connector connector = new SftpConnector(Map.of("HOME", "/nonexistent"));
        private SftpServer server;

        abstract SftpServer server(Path folder) throws IOException;

        @BeforeAll
        void start(@TempDir Path temporary) throws IOException {
            folder = temporary.toRealPath();
            server = server(folder.resolve("server"));
            server.give(folder);
            server.start();
        }

        @AfterAll
        void stop() {
            server.close();
        }

        @Override
        protected Connector connector() {
            return connector;
        }

        @Override
        protected String taskLines(Path scratch) {
            return "SftpRootUri=" + server.uri(folder.resolve(scratch.getFileName())) + "\nWritable=True\n"
                    + String.join("\n", server.settings());
        }

        @Override
        protected Instant asStored(Instant time) {
            return time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time.truncatedTo(ChronoUnit.SECONDS);
        }

        @Override
        protected boolean keepsFields() {
            return false;
        }

        @Test
        void foldersOfTwoGroupsDoNotPassOnTheSameAccess(@TempDir Path scratch) throws IOException {
            Path root = Files.createDirectories(folder.resolve(scratch.getFileName()));
            for (String name : List.of("one", "same", "other")) {
                Files.createDirectory(root.resolve(name));
            }
            int own = (Integer) Files.getAttribute(root.resolve("one"), "unix:gid");
            UnixSystem user = new UnixSystem();
            OptionalLong other = user.getUid() == 0
                    ? OptionalLong.of(own + 1L)
                    : LongStream.of(user.getGroups())
                            .filter(group -> group != own)
                            .findFirst();
            assumeTrue(other.isPresent(), "this user has only one group");
            Files.setAttribute(root.resolve("other"), "unix:gid", (int) other.getAsLong());
            Path config = Files.writeString(scratch.resolve("groups.cfg"), "[Task]\n" + taskLines(scratch));

            try (StagingStore sftp = (StagingStore) connector.open(new Settings(Config.read(config), "Task"))) {
                Location top = sftp.namespace().roots().get(0);
                assertThat(sftp.passOnTheSameAccess(top.child("one"), top.child("same")))
                        .isTrue();
                assertThat(sftp.passOnTheSameAccess(top.child("one"), top.child("other")))
                        .isFalse();
            }
        }
    }

    @Nested
    class Mina extends Contract {
        @Override
        SftpServer server(Path folder) throws IOException {
            return new MinaServer(folder, 0);
        }
    }

    @Nested
    @Tag("full")
    class OpenSsh extends Contract {
        @Override
        SftpServer server(Path folder) throws IOException {
            return new OpenSshServer(folder, 0);
        }
    }
}
