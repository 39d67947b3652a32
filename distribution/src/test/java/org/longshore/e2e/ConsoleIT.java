package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Browser;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;

/** The console in a real browser, worked by keyboard alone. */
@Tag("full")
class ConsoleIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @AutoClose
    private static final Site DESK = new Site();

    @AutoClose
    private static final Browser BROWSER = new Browser(DESK.folder("downloads"));

    @AutoClose
    private final Site site = new Site();

    private final HdfsFolder landing = Shared.hdfs().newFolder();
    private final Path source = site.folder("docs");

    @Test
    void aFailedFileShowsAsTextAndCanBeRetriedExplainedAndFetched() throws IOException {
        site.write("docs/" + MARKUP, "ours");
        site.write("docs/" + MARKUP + ".done", "");
        site.write("docs/<b>&\"é/inner.txt", "waits");
        landing.write(MARKUP, "theirs");
        BROWSER.open(serve("ControlFile={name}.done").port());

        BROWSER.awaitText(
                "#outstanding", source + "/" + MARKUP + "\n\n" + landing.uri(MARKUP) + " holds other content");
        BROWSER.awaitText("#outstanding", "it is waiting for its control file inner.txt.done");
        BROWSER.awaitText("#tasks", "failing");
        BROWSER.awaitText("#tasks", "Next run in 24 h");
        BROWSER.awaitText("#runs", "1 error");
        assertFitsInLightDarkAndNarrow("trouble");

        landing.hdfs().client().delete(landing.file(MARKUP), false);
        BROWSER.tabTo("Retry " + source + "/" + MARKUP).enter();
        BROWSER.awaitText("#notice", "Docs: 2 landed, 0 deleted, 0 errors");
        assertThat(landing.texts()).contains(entry(MARKUP, "ours"));
        BROWSER.awaitText("#tasks", "idle");

        BROWSER.tabTo("Where is this file").enter(landing.uri(MARKUP));
        BROWSER.awaitText("#why", source + "/" + MARKUP + " landed at");
        BROWSER.tabTo("Close").enter();

        BROWSER.tabTo("Roots").tabTo(source + "/").enter();
        BROWSER.awaitText("#files", MARKUP);
        assertThat(BROWSER.evaluate("document.querySelectorAll('main img, main b').length"))
                .isEqualTo(0L);
        BROWSER.tabTo("<b>&\"é/").enter();
        BROWSER.awaitText("#files", "inner.txt");
        BROWSER.tabTo("Download inner.txt").enter();
        Await.until("the download", () -> hasText(DESK.path("downloads/inner.txt"), "waits"));
        assertThat(BROWSER.complaints()).isEmpty();
    }

    @Test
    void heldDeletesPassOnlyOnceTheyAreAllowed() throws IOException {
        IntStream.range(0, 12).forEach(i -> site.write("docs/old/file-" + i, "text"));
        site.write("docs/kept", "text");
        BROWSER.open(serve().port());
        BROWSER.awaitText("#runs", "done");
        FileUtils.deleteDirectory(source.resolve("old").toFile());

        BROWSER.tabTo("Sync now").enter();
        BROWSER.awaitText("#held", "has lost more than 50% of its 13 files");
        BROWSER.tabTo("Show more").enter();
        BROWSER.awaitText("#held", "old/file-9");
        assertFitsInLightDarkAndNarrow("held");
        BROWSER.tabTo("Allow 12 deletes").enter();
        BROWSER.awaitText("#confirm", "trash");
        BROWSER.enter();
        BROWSER.awaitHidden("#confirm");
        assertThat(landing.names()).as("after Cancel, which has the focus").hasSize(13);

        BROWSER.tabTo("Allow 12 deletes").enter();
        BROWSER.tabTo("Delete the copies").enter();
        BROWSER.awaitHidden("#held");
        assertThat(landing.names()).containsExactly("kept");
        assertThat(BROWSER.complaints()).isEmpty();
    }

    @Test
    void aRunShowsItsProgressAndCanBeStoppedAndALostConnectorIsSaid() throws IOException {
        site.write("docs/first", "1");
        Files.write(source.resolve("slow"), Feed.noise(64 << 20));
        Connector connector = serve("MaxBytesPerSecond=256KB", "IngestBatchSize=1");
        BROWSER.open(connector.port());

        BROWSER.awaitText("#tasks", "Synchronize: 1 ");
        BROWSER.awaitText("#charts", "KiB/s");
        assertThat(BROWSER.evaluate("document.querySelectorAll('#tasks progress, #charts polyline').length"))
                .isEqualTo(3L);
        BROWSER.tabTo("Stop Docs").enter();
        BROWSER.awaitText("#runs", "stopped");

        connector.stop();
        BROWSER.awaitText("#trouble", "does not answer");
    }

    @Test
    void withRolesThePageShowsNothingWithoutATokenAndAReaderChangesNothing() throws IOException {
        String token = UUID.randomUUID().toString();
        site.write("reader.token", token);
        site.write("docs/secret.txt", "for readers");
        Connector connector = site.filesystem(source, Shared.hadoop(), landing, "EnableScheduledTasks=False", """
                [AuthorizationRoles]
                0=Readers
                1=Admins
                [Readers]
                StandardRoles=Query
                TokenFile=reader.token
                [Admins]
                StandardRoles=Admin
                Clients=127.0.9.9""");
        var serving = site.start(Launcher.command("filesystem", "serve", connector.config()));
        serving.awaitReady("the connector", () -> serving.output().contains("is listening"));
        BROWSER.open(connector.port());

        BROWSER.awaitText("#trouble", "may not call");
        assertThat(BROWSER.text("body")).doesNotContain("Docs");
        BROWSER.tabTo("Token").enter(token);
        BROWSER.awaitText("#tasks", "Docs");
        BROWSER.tabTo("Sync now").enter();
        BROWSER.awaitText("#notice", "takes the role Admin");
        assertThat(landing.names()).isEmpty();

        BROWSER.tabTo(source + "/").enter();
        BROWSER.awaitText("#files", "secret.txt");
        BROWSER.tabTo("Download secret.txt").enter();
        Await.until("the download", () -> hasText(DESK.path("downloads/secret.txt"), "for readers"));
    }

    @Test
    void aTargetShowsWhatItHolds() throws IOException {
        landing.write("a%3Ab", "1");
        BROWSER.open(site.hadoop(landing.uri()).serve().port());

        BROWSER.awaitText("#tasks", "Ready for files");
        BROWSER.tabTo(landing.uri()).enter();
        BROWSER.awaitText("#files", "a%3Ab");
        assertFitsInLightDarkAndNarrow("target");
        assertThat(BROWSER.complaints()).isEmpty();
    }

    private Connector serve(String... settings) {
        return site.filesystem(source, Shared.hadoop(), landing, settings).serve();
    }

    private static boolean hasText(Path file, String text) throws IOException {
        return Files.exists(file) && Files.readString(file).equals(text);
    }

    private static void assertFitsInLightDarkAndNarrow(String name) throws IOException {
        String background = "getComputedStyle(document.body).backgroundColor";
        Object light = BROWSER.evaluate(background);
        BROWSER.photograph(name + "-light");
        BROWSER.emulate(340, "dark");
        assertThat(BROWSER.evaluate(background)).isNotEqualTo(light);
        assertThat(BROWSER.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                .as("it fits")
                .isEqualTo(true);
        BROWSER.photograph(name + "-dark-narrow");
        BROWSER.emulate(1280, "light");
    }
}
