package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Outcome;
import org.longshore.tools.process.Ports;

class InitIT {
    @AutoClose
    private final Site site = new Site();

    @Test
    void whatItWritesChecksAndRunsAsItIs() throws IOException {
        Path source = site.folder("Q1, \"final\" #2; ${HOME}");
        site.write(source.getFileName() + "/sub/a.txt", "hello");
        HdfsFolder landing = Shared.hdfs().newFolder();
        int port = Ports.free();

        Outcome init = site.longshore("init", source.getFileName(), landing.uri(), "--hadoop-port", port);

        assertThat(assertSucceeds(init).stdout()).contains("hadoop serve hadoop.cfg", "filesystem sync filesystem.cfg");
        assertSucceeds(site.longshore("hadoop", "check", "hadoop.cfg"));
        site.serve(Launcher.command("hadoop", "serve", "hadoop.cfg"), port);
        Outcome check = assertSucceeds(site.longshore("filesystem", "check", "filesystem.cfg"));
        assertThat(check.output()).doesNotContain("unknown key");
        assertSucceeds(site.longshore("filesystem", "sync", "filesystem.cfg"));
        assertThat(landing.texts()).containsOnly(entry("sub/a.txt", "hello"));
    }

    @Test
    void insideTheSourceFolderNoConfigOrStateLands() throws IOException {
        Path source = site.write("docs/a.txt", "hello").getParent();
        HdfsFolder landing = Shared.hdfs().newFolder();
        ProcessBuilder init = Launcher.command(
                "init", ".", landing.uri(), "--hadoop-port", Shared.hadoop().port());
        assertSucceeds(site.start(init.directory(source.toFile())).awaitExit());
        site.write("docs/state/hadoop/queued-payload", "private");

        assertSucceeds(site.longshore("filesystem", "sync", "docs/filesystem.cfg"));

        assertThat(landing.names()).containsOnly("a.txt");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"Batch #2", "a;b", "a, \"b\" ; c\\d"})
    void aFolderMayBeNamedLikeACommentOrAList(String name) throws IOException {
        Path source = site.write(name + "/a.txt", "hello").getParent();
        HdfsFolder landing = Shared.hdfs().newFolder();
        ProcessBuilder init = Launcher.command(
                "init",
                ".",
                landing.uri() + "/" + name,
                "--hadoop-port",
                Shared.hadoop().port());
        assertSucceeds(site.start(init.directory(source.toFile())).awaitExit());

        assertSucceeds(site.longshore("filesystem", "sync", source.resolve("filesystem.cfg")));

        assertThat(landing.names()).containsOnly(name + "/a.txt");
    }

    @Test
    void writesNothingIfOneOfItsFilesIsThere() {
        Path mine = site.write("script.lua", "-- mine");

        assertFails(site.longshore("init", site.folder("docs"), "hdfs://localhost/landing"), 2, "script.lua");

        assertThat(mine).hasContent("-- mine");
        assertThat(site.path("filesystem.cfg")).doesNotExist();
        assertThat(site.path("hadoop.cfg")).doesNotExist();
    }

    @Test
    void badArgumentsAreNamed() {
        assertFails(site.longshore("init", "absent", "hdfs://localhost/landing"), 2, "absent is not a folder");
        assertFails(site.longshore("init", ".", "localhost:8020/landing"), 2, "localhost:8020/landing", "hdfs://");
        assertThat(site.path("filesystem.cfg")).doesNotExist();
    }

    @Test
    void insideASourceThatIsNamedThroughALinkTheTargetsFilesAreLeftOut() throws IOException {
        Path real = site.folder("mounted");
        Path link = Files.createSymbolicLink(site.path("docs"), real);
        assertSucceeds(site.start(Launcher.command("init", link, "hdfs://localhost:8020/landing")
                        .directory(link.toFile()))
                .awaitExit());

        var why = site.start(Launcher.command("filesystem", "why", "filesystem.cfg", "hadoop.cfg")
                        .directory(link.toFile()))
                .awaitExit();

        assertThat(assertSucceeds(why).stdout())
                .contains(link + "/hadoop.cfg is left out by the filter PathCantHaveRegex");
    }

    @Test
    void aPortThatCannotBeUsedWritesNothing() {
        site.folder("docs");

        assertFails(
                site.longshore("init", "docs", "hdfs://localhost:8020/", "--hadoop-port", "7002"),
                2,
                "port of its own");
        assertThat(site.path("hadoop.cfg")).doesNotExist();
    }
}
