package org.longshore.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Ports;

/** The commands of the how-to pages, run as they are written but for ports, paths and times. */
@Tag("full")
class HowTosIT {
    @AutoClose
    private final Site site = new Site();

    private final HdfsFolder landing = Shared.hdfs().newFolder();
    private final int filesystem = Ports.free();
    private final int hadoop = Ports.free();

    @Test
    void aVendorsFileLandsInItsPartition() throws IOException {
        Reader.follow(site, inHdfs("vendor-feed").with("/opt/longshore", Launcher.home()), List.of());

        assertThat(landing.texts())
                .containsOnly(
                        entry("dt=2026-03-01/orders_20260301.csv", "north,12\n"), entry("dt=2026-03-01/_SUCCESS", ""));
        assertThat(site.path("done/orders_20260301.csv")).hasContent("north,12");
    }

    @Test
    void aDropBecomesATableAndIsCorrected() throws IOException {
        assertThat(Reader.follow(
                        site,
                        howTo("iceberg").with("hdfs://namenode:8020", landing.uri()),
                        List.of("properties", "sql", "ini", "lua")))
                .contains(
                        "order long, zip string, total decimal(18,2)",
                        "1 updated",
                        "the table has its 2 row(s)",
                        "1 verified")
                .doesNotContain("was not asked", "restore --at");
    }

    @Test
    void aMirrorHoldsItsDeletesUntilTheyAreAllowed() throws IOException {
        Reader.follow(site, inHdfs("mirror"), List.of("ini"));

        assertThat(landing.texts()).isEmpty();
    }

    @Test
    void smallFilesArePackedAndReadBack() throws IOException {
        HdfsFolder lines = Shared.hdfs().newFolder();

        Reader.follow(site, inHdfs("small-files").with("hdfs://localhost:8020/lines", lines.uri()), List.of("ini"));

        assertThat(landing.names()).hasSizeLessThan(10).anyMatch(name -> name.endsWith(".seq"));
        assertThat(lines.names()).hasSizeLessThan(10).anyMatch(name -> name.endsWith(".txt"));
    }

    @Test
    void archivesAreUnpackedAndACorrectionReplacesItsOriginal() throws IOException {
        assertThat(Reader.follow(site, inHdfs("unpack"), List.of("ini"))).contains("is unpacked as orders.csv");

        assertThat(landing.texts())
                .containsOnly(
                        entry("orders.csv", "north,21\n"),
                        entry("march.tar/north.csv", "north,12\n"),
                        entry("march.tar/south.csv", "south,7\n"));
        assertThat(site.path("latest/orders.csv")).hasContent("north,21");
    }

    @Test
    void aFileComesBackAsItWasAtEachTime() throws IOException {
        site.write("docs/reports/q1.csv", "north,12");
        site.write("docs/report.docx", "first");
        Page page = howTo("restore")
                .with("/srv/docs", site.path("docs"))
                .with("hdfs://nn:8020/landing", landing.uri())
                .with("2026-03-02T09:15:04.211Z", "$before")
                .with("-2d", "$before")
                .with("'2026-03-01 18:00'", "$before")
                .after(twoConnectors() + """
                        before=$(date -u +%FT%T.%3NZ)
                        echo second > docs/report.docx
                        longshore filesystem sync filesystem.cfg
                        """);

        Reader.follow(site, page, List.of("console"), hadoop);

        assertThat(List.of("latest/report.docx", "everything/report.docx"))
                .allSatisfy(name -> assertThat(site.path(name)).hasContent("second"));
        assertThat(List.of("earlier/report.docx", "two-days-ago/report.docx"))
                .allSatisfy(name -> assertThat(site.path(name)).hasContent("first"));
        assertThat(site.path("restored/q1.csv")).hasContent("north,12");
    }

    /** These pages share one pair of connectors, since starting it takes most of the time. */
    @Test
    void aFileIsFoundAndListedAndTheStateIsSavedAndReloaded() throws IOException {
        site.write("docs/2026/03/orders.csv", "north,12");
        Page troubleshoot = howTo("troubleshoot")
                .with("/srv/docs", site.path("docs"))
                .with("hdfs://nn:8020/landing", landing.uri());
        Page backup = howTo("backup").upTo("## Over HTTP").with("/backups", site.folder("backups"));
        Page reload = howTo("reload").after("longshore filesystem serve filesystem.cfg &\n");
        Page pages = new Page(troubleshoot.text() + howTo("history").text() + backup.text() + reload.text());

        String output = Reader.follow(site, pages.after(twoConnectors()), List.of(""), hadoop, filesystem);

        assertThat(output).contains(landing.uri() + "/2026/03/orders.csv", "1 verified", "reloaded");
        assertThat(site.path("march.csv")).content().startsWith("time,task,event");
        assertThat(site.path("backups/monday.zip")).isNotEmptyFile();
    }

    /** The commands that land the folder {@code docs} as the tutorial does. */
    private String twoConnectors() {
        return """
                longshore init --filesystem-port %d --hadoop-port %d docs %s
                longshore hadoop serve hadoop.cfg &
                longshore filesystem sync filesystem.cfg
                """.formatted(filesystem, hadoop, landing.uri());
    }

    private Page inHdfs(String name) throws IOException {
        return howTo(name).with("hdfs://localhost:8020/landing", landing.uri());
    }

    private static Page howTo(String name) throws IOException {
        return Page.read("docs/how-to/" + name + ".md");
    }
}
