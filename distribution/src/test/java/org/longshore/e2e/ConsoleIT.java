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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Browser;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.init.Credentials;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Ports;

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
        BROWSER.awaitText("#outstanding", "It is waiting for its control file inner.txt.done");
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
        BROWSER.awaitText("#tasks", "1 B landed, ");
        BROWSER.awaitText("#tasks", "on its way");
        assertThat(BROWSER.evaluate("document.querySelectorAll('#tasks progress, #charts polyline').length"))
                .isEqualTo(3L);
        BROWSER.tabTo("Stop Docs").enter();
        BROWSER.awaitText("#runs", "stopped");
        BROWSER.awaitText("#tasks", "did not finish, because it was stopped");
        assertThat(connector.run("status").exitCode()).isEqualTo(1);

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
        BROWSER.tabTo("Token").enter("not-the-right-token");
        BROWSER.awaitText("#token-problem", "does not know that token");
        assertThat(BROWSER.text("body")).contains("Sign in with a token").doesNotContain("AuthorizationRoles");
        BROWSER.enter("\u201c" + token + "\u201d");
        BROWSER.awaitText("#token-problem", "curly quote");
        BROWSER.enter(token);
        BROWSER.awaitText("#tasks", "Docs");
        BROWSER.awaitText("#role", "Query (read-only)");
        BROWSER.tabTo("Sync now").enter();
        BROWSER.awaitText("#notice", "takes the role Admin");
        BROWSER.tabTo("Cancel").enter();
        BROWSER.awaitHidden("#token-form");
        assertThat(landing.names()).isEmpty();

        BROWSER.tabTo(source + "/").enter();
        BROWSER.awaitText("#files", "secret.txt");
        BROWSER.tabTo("Download secret.txt").enter();
        Await.until("the download", () -> hasText(DESK.path("downloads/secret.txt"), "for readers"));

        BROWSER.tabTo("Sign out").enter();
        BROWSER.awaitText("#trouble", "may not call");
        assertThat(BROWSER.text("body")).doesNotContain("Docs", "secret.txt");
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

    @Test
    void aTargetThatGoesAndAConnectorThatHangsAreShownUntilTheyAreBack() throws Exception {
        Connector target = site.hadoop(landing.uri()).serve();
        Connector connector = site.filesystem(source, target, landing).serve();
        BROWSER.open(connector.port());
        BROWSER.awaitText("#runs", "done");
        target.stop();
        BROWSER.awaitText("#tasks .badge", "down");
        assertThat(BROWSER.evaluate("document.title")).asString().startsWith("⚠ Docs");
        assertFitsInLightDarkAndNarrow("down");
        target.serve();
        BROWSER.awaitText("#tasks .badge", "idle");

        signal("-STOP", connector);
        try {
            BROWSER.emulate(340, "light");
            BROWSER.evaluate("scrollTo(0, document.body.scrollHeight)");
            BROWSER.awaitText("#trouble", "does not answer");
            assertThat(BROWSER.evaluate(
                            "scrollY > 0 && document.querySelector('#trouble').getBoundingClientRect().top >= 0"))
                    .as("the banner is in view")
                    .isEqualTo(true);
            assertThat(BROWSER.evaluate("document.title")).asString().contains("No answer");
            assertThat(BROWSER.evaluate("getComputedStyle(document.querySelector('#page')).opacity < 1"))
                    .isEqualTo(true);
            BROWSER.tabTo("Sync now").enter();
            BROWSER.awaitText("#notice", "Nothing was done");
            BROWSER.photograph("stale");
        } finally {
            signal("-CONT", connector);
        }
        BROWSER.awaitHidden("#trouble");
    }

    @Test
    void aTargetWhoseStorageIsDownSaysWhy() {
        BROWSER.open(
                site.hadoop("hdfs://localhost:" + Ports.free() + "/").serve().port());

        BROWSER.awaitText("#tasks", "HDFS does not answer");
        assertThat(BROWSER.text("#tasks")).contains("down").doesNotContain("Ready for files");
    }

    @Test
    void aDoubleClickQueuesOneRunAndAQueuedRunCanBeStopped() {
        Connector connector = serve("EnableScheduledTasks=False");
        connector.action("QueueInfo", "QueueAction=pause").assertSuccess();
        BROWSER.open(connector.port());
        BROWSER.awaitText("#tasks", "Sync now");

        BROWSER.doubleClick("#tasks button");
        BROWSER.awaitText("#tasks .badge", "queued");
        BROWSER.tabTo("Stop Docs").enter();

        BROWSER.awaitText("#notice", "Docs: cancelled");
        connector.action("QueueInfo", "QueueAction=getStatus").assertHas("count(//token)", "1");
    }

    @Test
    void theBrowserKeepsItsPlaceAndPagesALargeFolder() {
        IntStream.range(100, 330).forEach(i -> site.write("docs/many\tfiles/file-" + i, ""));
        BROWSER.open(serve("EnableScheduledTasks=False").port());
        BROWSER.awaitText("#files", source + "/");
        BROWSER.tabTo(source + "/").enter();
        BROWSER.awaitText("#files", "files/");
        BROWSER.tabTo("files/").enter();
        BROWSER.awaitText("#files", "file-199");
        assertThat(BROWSER.evaluate("document.querySelector('#trail').getBoundingClientRect().top > 0"))
                .as("the folder's start is in view")
                .isEqualTo(true);

        BROWSER.evaluate("document.querySelector('[data-key=next]').click()");
        BROWSER.awaitText("#files", "file-200");
        BROWSER.reload();
        BROWSER.awaitText("#files", "file-299");
        assertThat(BROWSER.text("#files")).doesNotContain("file-199", "file-300");
        BROWSER.back();
        BROWSER.awaitText("#files", "file-100");
        BROWSER.tabTo("Filter this folder").enter("-329");
        BROWSER.awaitText("#files", "file-329");

        // The answer for this folder is held back until the user has gone on to the roots.
        BROWSER.evaluate("""
                (send => window.fetch = (url, request) => request.body.has('PageSize')
                    ? new Promise(answer => window.release = () => send(url, request).then(async response => {
                        const json = await response.json();
                        answer(Object.assign(response, { json: async () => json }));
                        setTimeout(() => window.answered = true);
                      }))
                    : send(url, request))(fetch) && null""");
        BROWSER.back();
        BROWSER.awaitText("#files", "Loading");
        BROWSER.tabTo("Roots").enter();
        BROWSER.evaluate("release() && null");
        Await.until("the late answer", () -> BROWSER.evaluate("window.answered") != null);
        assertThat(BROWSER.text("#files")).startsWith(source + "/");
        assertThat(BROWSER.complaints()).isEmpty();
    }

    @Test
    void aFolderThatIsDeniedAsksForNoToken() throws IOException {
        Files.createSymbolicLink(source.resolve("out"), site.folder("elsewhere"));
        BROWSER.open("http://localhost:" + serve("EnableScheduledTasks=False").port() + "/#task=Docs&folder=" + source
                + "/out");

        BROWSER.awaitText("#files", "outside the root");
        assertThat(BROWSER.text("#token-form")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void fromAnotherHostAFileIsFoundCheckedAndFetchedInEachVersion(String scheme) throws IOException {
        Credentials secrets = new Credentials(Browser.OTHER_HOST);
        site.write("server.pem", secrets.certificate() + secrets.key());
        site.write("operator.token", secrets.token());
        String name = "orders-" + scheme + ".csv";
        site.write("docs/" + name, "first");
        site.write("docs/orders" + MARKUP, "other");
        Connector connector = site.filesystem(source, Shared.hadoop(), landing, """
                [Server]
                %s
                [TLS]
                SSLCertificate=server.pem
                SSLPrivateKey=server.pem
                [AuthorizationRoles]
                0=Operators
                [Operators]
                StandardRoles=Admin,Query
                TokenFile=operator.token""".formatted(
                        scheme.equals("https") ? "SSLConfig=TLS" : "AllowedHosts=" + Browser.OTHER_HOST));
        var serving = site.start(Launcher.command("filesystem", "serve", connector.config()));
        serving.awaitReady("the connector", () -> serving.output().contains("is listening"));
        BROWSER.open(scheme + "://" + Browser.OTHER_HOST + ":" + connector.port() + "/");
        BROWSER.awaitText("#token-form", "Token");
        BROWSER.tabTo("Token").enter(secrets.token().strip());
        BROWSER.awaitText("#role", "Query and Admin");
        BROWSER.awaitText("#runs", "done");
        BROWSER.awaitText("#tasks", "Sync now");
        site.write("docs/" + name, "second");
        BROWSER.tabTo("Sync now").enter();
        BROWSER.awaitText("#notice", "1 landed");

        BROWSER.tabTo("Where is this file").enter(" \"orders*\"");
        BROWSER.awaitText("#why", "2 files");
        assertThat(BROWSER.evaluate("document.querySelectorAll('main img').length"))
                .isEqualTo(0L);
        assertFitsInLightDarkAndNarrow("matches");
        BROWSER.tabTo(name).enter();
        BROWSER.awaitText("#why", "the target was not asked");
        BROWSER.tabTo("Download: In the trash").enter();
        Await.until("the download", () -> hasText(DESK.path("downloads/" + name), "first"));

        landing.hdfs().client().delete(landing.file(name), false);
        BROWSER.tabTo("Check at the target").enter();
        BROWSER.awaitText("#why .badge", "lost");
        BROWSER.awaitText("#outstanding", "1 lost");
        assertFitsInLightDarkAndNarrow("lost");
        BROWSER.back();
        BROWSER.awaitText("#why", "2 files");
        // Chromium warns of any download over plain HTTP from another host.
        assertThat(BROWSER.complaints())
                .allMatch(complaint -> scheme.equals("http") && complaint.contains("should be served over HTTPS"));
    }

    private void signal(String signal, Connector connector) {
        assertThat(site.start(new ProcessBuilder("sh", "-c", "kill " + signal + " " + connector.pid()))
                        .awaitExit()
                        .exitCode())
                .isZero();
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
