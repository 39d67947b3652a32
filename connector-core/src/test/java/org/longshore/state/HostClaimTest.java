package org.longshore.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A folder on a network mount, where a lock says nothing of other hosts. */
class HostClaimTest {
    private static final Host ONE = new Host("edge1", "a");
    private static final Host TWO = new Host("edge2", "b");

    @TempDir
    private Path folder;

    @Test
    void anotherHostWaitsForTheLastProcessOfTheFirst() throws IOException {
        try (HostClaim reader = take(ONE)) {
            take(ONE).close();

            assertThatThrownBy(() -> take(TWO)).hasMessageContaining("in use on the host edge1");
            assertThatThrownBy(() -> take(new Host("edge1", "b"))).hasMessageContaining("in use on the host edge1");
        }

        take(TWO).close();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void whatAKilledProcessLeftStopsOnlyOtherHosts() throws IOException {
        Path left = leftByAKill();

        assertThatThrownBy(() -> take(TWO)).hasMessageEndingWith("remove " + left);

        take(ONE).close();
        take(TWO).close();
    }

    @Test
    void onALocalDiskItStopsNobodySoAContainerRestartsUnderANewName() throws IOException {
        leftByAKill();

        HostClaim.take(folder, TWO, () -> true).close();

        assertThat(folder).isEmptyDirectory();
    }

    private Path leftByAKill() throws IOException {
        return Files.createFile(folder.resolve("in-use@edge1@a@killed@1"));
    }

    private HostClaim take(Host host) throws IOException {
        return HostClaim.take(folder, host, () -> false);
    }
}
