package org.longshore.e2e.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** One serving file-system connector with many tasks, so that each test has its own and starts no JVM. */
public final class Feeds implements AutoCloseable {
    private static final int PLAIN = 12;
    private static final int OF_EACH_SETTING = 3;

    private final Site site = new Site();
    private final Proxy proxy;
    private final Connector connector;
    private final List<Feed> unused = new ArrayList<>();

    /** @param settings each is the extra lines of some tasks, for {@link #with} to ask for */
    public Feeds(Connector target, Hdfs hdfs, String... settings) {
        proxy = new Proxy(target.port());
        List<String> all = new ArrayList<>(Collections.nCopies(PLAIN, ""));
        Stream.of(settings).forEach(lines -> all.addAll(Collections.nCopies(OF_EACH_SETTING, lines)));
        StringBuilder tasks = new StringBuilder();
        StringBuilder sections = new StringBuilder();
        for (int i = 0; i < all.size(); i++) {
            String task = "Feed" + i;
            Feed feed = new Feed(this, task, all.get(i), site.folder(task), site.path(task + ".lua"), hdfs.newFolder());
            feed.script("");
            unused.add(feed);
            tasks.append("%s=%s\n".formatted(i, task));
            sections.append(
                    """
                    [%s]
                    DirectoryPathCSVs=%s
                    TargetUri=%s
                    IngestActions=Lua:%s
                    %s
                    """.formatted(task, feed.source(), feed.landing().uri(), feed.scriptFile(), feed.settings()));
        }
        connector = new Connector(site, "filesystem", """
                EnableScheduledTasks=False
                SettleTime=50ms
                [Ingestion]
                EnableIngestion=True
                IngestEnableDeletes=True
                %s
                [FetchTasks]
                %s%s""".formatted(proxy.setting(), tasks, sections)).serve();
    }

    public Feed plain() {
        return with("");
    }

    public synchronized Feed with(String settings) {
        Feed feed = unused.stream()
                .filter(candidate -> candidate.settings().equals(settings))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No task is left with " + settings));
        unused.remove(feed);
        return feed;
    }

    public Connector connector() {
        return connector;
    }

    /** All that the connector sends passes through it. */
    public Proxy proxy() {
        return proxy;
    }

    public Path stateFolder() {
        return site.path("state/" + connector.port());
    }

    /** Restarts the connector with a piece of its config file replaced. */
    public void reconfigure(String text, String replacement) throws IOException {
        connector.stop();
        Files.writeString(
                connector.config(), Files.readString(connector.config()).replace(text, replacement));
        connector.serve();
    }

    @Override
    public void close() {
        proxy.close();
        site.close();
    }
}
