package org.longshore.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Shell;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Ports;

/** The commands of the manual, run as they are written but for ports and paths. */
class WalkthroughsIT {
    @AutoClose
    private final Site site = new Site();

    private final int filesystem = Ports.free();
    private final int hadoop = Ports.free();

    private String init() {
        return "longshore init --filesystem-port " + filesystem + " --hadoop-port " + hadoop;
    }

    @Test
    void theTutorialLandsAndVerifiesAFolder() throws IOException {
        int hdfs = Ports.free();
        int web = Ports.free();
        Page page = Page.read("docs/tutorial.md")
                .withPort(8020, hdfs)
                .withPort(9870, web)
                .withPort(7002, filesystem)
                .withPort(7008, hadoop)
                .with("longshore hdfs", "longshore hdfs --port " + hdfs + " --http-port " + web)
                .with("longshore init", init());

        Reader.follow(site, page, List.of(), hdfs, hadoop, filesystem);
    }

    @Test
    @Tag("full")
    void thePageOfCopyLandsAFolderAndRestoresIt() throws IOException {
        HdfsFolder landing = Shared.hdfs().newFolder();
        site.write("inbox/reports/q1.csv", "north,12");

        Reader.follow(
                site,
                Page.read("docs/reference/copy.md").with("hdfs://localhost:8020/landing", landing.uri()),
                List.of("ini"));

        landing.assertMirrors(site.path("inbox"));
        assertThat(List.of("q1-again.csv", "restored/reports/q1.csv"))
                .allSatisfy(name -> assertThat(site.path(name)).hasContent("north,12"));
    }

    @Test
    void theReadmeLandsAFolderInACluster() throws IOException {
        HdfsFolder landing = Shared.hdfs().newFolder();
        Path source = site.write("docs/a.txt", "a").getParent();
        Page page = Page.read("README.md")
                // DemoIT runs the demo, and the other line runs this test.
                .with("bin/longshore demo ", "# ")
                .with("mvn verify  ", "# ")
                .with("bin/longshore", "longshore")
                .with("/srv/docs", source)
                .with("hdfs://namenode:8020/landing", landing.uri());
        assertThat(page.blocks("sh")).noneMatch(block -> block.contains("mvn "));

        Reader.follow(site, page, List.of());

        landing.assertMirrors(source);
    }

    @Test
    @Tag("full")
    void everyCurlExampleOfTheActionsSucceeds() throws IOException {
        HdfsFolder landing = Shared.hdfs().newFolder();
        Path source = site.write("docs/a.txt", "a").getParent();
        int service = Ports.free();
        Connector target = site.hadoop(landing.uri(), "CollectDirectories=" + site.folder("cases"))
                .serve();
        Connector sender = site.filesystem(
                        source,
                        target,
                        new HdfsFolder(landing.hdfs(), landing.path() + "/docs"),
                        "[Connector]\nEnableScheduledTasks=False\n[Service]\nServicePort=" + service)
                .serve();
        Page page = Page.read("docs/reference/actions.md")
                .withPort(7002, sender.port())
                .withPort(7003, service)
                .withPort(7008, target.port())
                .with("Landing", "MyTask")
                .with("Sources", "Docs")
                .with("/srv/", site.path("") + "/");
        // Delete takes away the file that View shows, and Stop is the last of those in the text.
        List<String> examples = Stream.concat(
                        page.blocks("sh").stream().sorted(Comparator.comparing(block -> block.contains("=Delete"))),
                        Pattern.compile("`(curl [^`]+)`")
                                .matcher(page.text())
                                .results()
                                .map(example -> example.group(1)))
                .toList();
        // A task's state cannot be purged while it runs, so each example waits for the queue to empty.
        String idle =
                "\nuntil curl 'localhost:%s/action=QueueInfo&QueueAction=queueStatus' | grep '<pending>0<' | grep -q '<running>0<'; do sleep 0.1; done\n"
                        .formatted(sender.port());

        String answers = assertSucceeds(Shell.run(
                        site,
                        "set -e; curl() { command curl -sSf \"$@\"; echo; }\n"
                                + String.join(idle, examples.subList(0, examples.size() - 1)) + "\n"
                                + examples.get(examples.size() - 1)))
                .stdout();

        int requests = String.join("\n", examples).split("curl ", -1).length - 1;
        assertThat(answers.lines().filter(line -> line.contains("<response>SUCCESS<") || line.equals("hi")))
                .as(answers)
                .hasSize(requests);
        assertThat(answers).doesNotContainPattern("errors=\"[1-9]");
        assertThat(Files.isDirectory(site.path("cases/ops"))).isTrue();
    }
}
