package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.longshore.plan.SyncOptions;
import org.longshore.spi.Control;
import org.longshore.wire.Count;

class RemapTest extends InProcessSync {
    private static final SyncOptions REMAP = new SyncOptions(false, true, null, true, List.of(), false, List.of());

    @BeforeEach
    void landAndEditTheScript() throws IOException {
        site.write("a", "one");
        site.write("b", "two");
        site.sync();
        script("'new/' .. name");
    }

    private void script(String path) throws IOException {
        Files.writeString(site.in.resolveSibling("place.lua"), """
                function handler(config, document)
                  local name = document:getReference():match('[^/]*$')
                  document:setReference(%s)
                  return true
                end
                """.formatted(path));
        site.configure("IngestActions=Lua:place.lua");
    }

    @Test
    void itMovesTheCopiesAndVerifyIsClean() throws IOException {
        assertThat(site.sync().total(Count.MISPLACED)).isEqualTo(2);
        assertThat(site.run(REMAP).total(Count.ERRORS)).isZero();
        assertThat(site.landed()).isEqualTo(Map.of("new/a", "one", "new/b", "two"));
        assertThat(site.verify(false).describe("T")).isEqualTo("2 seen, 0 errors, 2 verified");
        assertThat(site.historyEvents()).containsExactly("landed", "landed", "moved", "moved");
    }

    @Test
    void aRecheckThatEndsInTheSameRunDoesNotBringTheOldClaimBack() throws IOException {
        site.waits.add(Duration.ofMinutes(2));
        site.run(REMAP);
        assertThat(site.landed()).containsOnlyKeys("new/a", "new/b");
    }

    @Test
    void anOldCopyStaysUntilTheNewOneHasLanded() throws IOException {
        Files.createDirectory(site.out.resolve("new"));
        Files.writeString(site.out.resolve("new/a"), "theirs");
        site.run(REMAP);
        assertThat(site.landed()).isEqualTo(Map.of("a", "one", "new/a", "theirs", "new/b", "two"));
    }

    @Test
    void anyLaterRunFinishesAMoveThatWasCutOff() throws IOException {
        site.beforeCall = method -> {
            if (method.equals("delete")) {
                throw new Control.Stopped();
            }
        };
        assertThatThrownBy(() -> site.run(REMAP)).isInstanceOf(Control.Stopped.class);
        assertThat(site.landed()).hasSize(4);
        site.beforeCall = method -> {};
        site.sync();
        assertThat(site.landed()).containsOnlyKeys("new/a", "new/b");
    }

    @Test
    void aFileTakesTheReferenceThatAnotherHasLeft() throws IOException {
        script("name == 'a' and 'b' or 'c'");
        assertThat(site.run(REMAP).total(Count.ERRORS)).isZero();
        assertThat(site.landed()).isEqualTo(Map.of("b", "one", "c", "two"));
    }

    @Test
    void allThatHasLandedCanBeRestoredAfterTheTrashIsEmptied() throws IOException {
        Instant before = Instant.now();
        site.write("b", "edited");
        site.run(REMAP);
        try (DirectoryStream<Path> trashes = Files.newDirectoryStream(site.out, ".longshore-trash*")) {
            for (Path trash : trashes) {
                FileUtils.deleteDirectory(trash.toFile());
            }
        }
        assertThat(site.restore(before)).isEqualTo(Map.of("a", "one", "b", "two"));
    }
}
