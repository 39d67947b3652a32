package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.harness.Outcomes.assertFails;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.demo.SyncCounts;
import org.longshore.tools.process.Outcome;

/** Adds and changes, from a folder through both connectors. */
class SyncIT {
    private static final String GSUB_SCRIPT = """
            function handler(config, document, params)
              local reference = document:getReference()
              reference = reference:gsub("\\\\", "/")
              reference = reference:gsub("//", "/")
              reference = reference:gsub(":", "_", 1)
              document:setReference("hdfs://localhost//" .. reference)
              return true
            end
            """;

    @AutoClose
    private final Site site = new Site();

    private final Path source = site.folder("docs");
    private final HdfsFolder landing = Shared.hdfs().newFolder();

    @Test
    @Tag("full")
    void theJdkLandsByteForByteAndASecondRunSendsNothing() throws IOException {
        Path jdk = Path.of(System.getProperty("java.home")).toRealPath();
        Connector filesystem = withScript(jdk, GSUB_SCRIPT);

        SyncCounts first = filesystem.sync();
        long files = Shared.hdfs().folder(jdk.toString()).assertMirrors(jdk);
        SyncCounts second = filesystem.sync();

        assertThat(first.added()).isEqualTo(files);
        assertThat(second.unchanged()).isEqualTo(files);
        assertThat(List.of(second.added(), second.updated(), second.deleted(), second.bytes()))
                .containsOnly(0L);
    }

    @Test
    void anEditAnOldFileMovedInAndADeleteEachArrive() throws IOException {
        Path edited = site.write("docs/edited.txt", "first");
        Path deleted = site.write("docs/sub/deleted.txt", "soon gone");
        Path touched = site.write("docs/touched.txt", "same");
        Path old = site.write("archive/old.txt", "from 2010");
        Files.setLastModifiedTime(old, FileTime.from(Instant.parse("2010-06-01T00:00:00Z")));
        Connector filesystem = withScript(source, GSUB_SCRIPT);
        assertThat(filesystem.sync().added()).isEqualTo(3);

        // The edit keeps the file's size and date.
        FileTime date = Files.getLastModifiedTime(edited);
        Files.setLastModifiedTime(Files.writeString(edited, "later"), date);
        Files.move(old, source.resolve("old.txt"));
        Files.delete(deleted);
        Files.writeString(touched, "same");
        SyncCounts counts = filesystem.sync();

        assertThat(List.of(counts.added(), counts.updated(), counts.deleted(), counts.unchanged()))
                .containsOnly(1L);
        assertThat(Shared.hdfs().folder(source.toString()).texts())
                .containsOnly(
                        entry("edited.txt", "later"), entry("old.txt", "from 2010"), entry("touched.txt", "same"));
    }

    @Test
    void awkwardNamesLandAndLinksDoNot() throws IOException {
        List<String> names = List.of(
                "with space",
                "100%",
                "%41",
                "a#b?c",
                "a+b",
                "[x]*{y}",
                "a&b<c>\"'",
                "10:30",
                "back\\slash",
                "日本/é😀",
                "line\nbreak",
                " padded ",
                ".hidden",
                "n".repeat(255));
        names.forEach(name -> site.write("docs/" + name, name));
        site.write("docs/empty", "");
        Files.createSymbolicLink(source.resolve("link"), site.write("private/secret", "secret"));

        SyncCounts counts = site.filesystem(source, Shared.hadoop(), landing).sync();

        assertThat(landing.assertMirrors(source)).isEqualTo(names.size() + 1);
        assertThat(counts.skipped()).isEqualTo(1);
    }

    @Test
    void aScriptCanDropADocumentAndItsErrorFailsOnlyThatOne() throws IOException {
        Stream.of("good", "dropped", "bad").forEach(name -> site.write("docs/" + name, name));
        site.write("script.lua", """
                function handler(config, document, params)
                  local name = document:getReference():match("[^/]+$")
                  if name == "bad" then error("not this one") end
                  document:setReference("%s/" .. document:getFieldValue("Team") .. "/" .. name)
                  return name ~= "dropped"
                end
                """.formatted(landing.uri()));

        Outcome sync = site.filesystem(source, Shared.hadoop(), "META:Team=Zürich😀,Lua:script.lua")
                .run("sync", "--json");

        assertFails(sync, 1, "script.lua:3", "not this one", source + "/bad");
        assertThat(SyncCounts.of(sync).errors()).isEqualTo(1);
        assertThat(landing.texts()).containsOnly(entry("Zürich😀/good", "good"));
    }

    @Test
    void filtersChooseWhatLands() throws IOException {
        Stream.of("a.txt", "b.log", "draft.txt", "cache/c.txt", "sub/d.txt")
                .forEach(name -> site.write("docs/" + name, name));

        site.filesystem(
                        source,
                        Shared.hadoop(),
                        landing,
                        "DirectoryFileMatch=*.txt",
                        "PathNoCrawlRegex=.*/cache",
                        "PathCantHaveRegex=.*/draft.*")
                .sync();

        assertThat(landing.names()).containsOnly("a.txt", "sub/d.txt");
    }

    @Test
    void aFileThatItDidNotLandIsAdoptedIfIdenticalAndOtherwiseLeftAlone() throws IOException {
        site.write("docs/identical", "same");
        site.write("docs/foreign", "ours");
        landing.write("identical", "same");
        landing.write("foreign", "theirs");

        Outcome sync = site.filesystem(source, Shared.hadoop(), landing).run("sync", "--json");

        assertFails(sync, 1, "foreign", "IngestOverwrite");
        assertThat(SyncCounts.of(sync).errors()).isEqualTo(1);
        assertThat(landing.texts()).containsOnly(entry("identical", "same"), entry("foreign", "theirs"));
    }

    @Test
    void aServingConnectorLandsAtStartAndThenTakesTheSyncCommand() throws IOException {
        site.write("docs/first", "1");
        Connector filesystem = site.filesystem(source, Shared.hadoop(), landing).serve();
        Await.until("the first run", () -> landing.hdfs().client().exists(landing.file("first")));
        // One task's actions run in order, so the first run is over when this one is.
        filesystem
                .awaitEnd(filesystem.action("Fetch", "FetchAction=Synchronize").token())
                .assertHas("//status", "Finished");

        site.write("docs/second", "2");
        SyncCounts counts = filesystem.sync();

        assertThat(List.of(counts.added(), counts.unchanged())).containsOnly(1L);
        landing.assertMirrors(source);
    }

    private Connector withScript(Path folder, String script) {
        site.write("script.lua", script);
        return site.filesystem(folder, Shared.hadoop(), "Lua:script.lua");
    }
}
