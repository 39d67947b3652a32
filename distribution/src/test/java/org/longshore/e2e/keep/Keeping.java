package org.longshore.e2e.keep;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.Feed;
import org.longshore.e2e.harness.Feeds;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;

/** The serving connectors that the tests of archives, versions and restore share, and the settings of their tasks. */
final class Keeping {
    /** An empty value gives the default, which the harness's other tasks override. */
    static final String ARCHIVE = "IngestEnableDeletes=\nIngestConnectorConfigSection=MyTask";

    static final String MIRROR = "IngestConnectorConfigSection=MyTask";
    static final String GZIP = "IngestEnableDeletes=\nIngestConnectorConfigSection=Gzip";
    static final String PACKED = "IngestEnableDeletes=\nIngestConnectorConfigSection=Packed";
    static final String GZIP_MIRROR = "IngestConnectorConfigSection=Gzip";
    static final String PACKED_MIRROR = "IngestConnectorConfigSection=Packed";
    static final String SHARED = "IngestEnableDeletes=\nIngestConnectorConfigSection=Shared";
    static final String BRIEF_TRASH = "IngestConnectorConfigSection=Brief";
    static final String OVERWRITING = ARCHIVE + "\nIngestOverwrite=True";
    static final String BRIEF_VERSIONS = ARCHIVE + "\nVersionRetention=1ms";
    static final String NO_VERSIONS = ARCHIVE + "\nVersionRetention=0";
    static final String CONSUMING = MIRROR + "\nDeleteAfterIngest=True";
    static final String CONSUMING_AT_ONCE = CONSUMING + "\nRemovalDelay=0";
    static final String MOVING = MIRROR + "\nMoveAfterIngest=done";
    static final String CONTROLLED = ARCHIVE + "\nControlFile={name}.done";
    static final String CONTROL_LEFT =
            CONTROLLED + "\nDirectoryFileMatch=*.csv\nDeleteAfterIngest=True\nIngestOverwrite=True";
    static final String IMPATIENT = ARCHIVE + "\nUnfinishedWait=1ms";

    static final Site SITE = new Site();

    static final Connector HADOOP = SITE.hadoop(Shared.hdfs().uri() + "/", """
            [Gzip] < [MyTask]
            Compress=gzip
            [Packed] < [MyTask]
            Pack=Tar
            [Shared] < [MyTask]
            ForcePermissions=644
            [Brief] < [MyTask]
            TrashRetention=0
            [FetchTasks]
            1=Gzip
            2=Packed
            3=Shared
            4=Brief""").serve();

    // Each setting gets three tasks for each time that it is named.
    static final Feeds FEEDS = new Feeds(
            HADOOP,
            Shared.hdfs(),
            Stream.of(
                            Collections.nCopies(12, ARCHIVE),
                            Collections.nCopies(6, MIRROR),
                            Collections.nCopies(3, CONSUMING),
                            Collections.nCopies(2, GZIP),
                            Collections.nCopies(2, PACKED),
                            List.of(
                                    GZIP_MIRROR,
                                    PACKED_MIRROR,
                                    SHARED,
                                    BRIEF_TRASH,
                                    OVERWRITING,
                                    BRIEF_VERSIONS,
                                    NO_VERSIONS,
                                    CONSUMING_AT_ONCE,
                                    MOVING,
                                    CONTROLLED,
                                    CONTROL_LEFT,
                                    IMPATIENT))
                    .flatMap(List::stream)
                    .toArray(String[]::new));

    private Keeping() {}

    static Feed feed(String settings) {
        return FEEDS.with(settings);
    }

    /** A moment after all that has happened, and before all that will. */
    static String now() {
        Instant moment = Instant.now().truncatedTo(ChronoUnit.MILLIS).plusMillis(2);
        Await.until("the clock to move on", () -> Instant.now().isAfter(moment.plusMillis(2)));
        return moment.toString();
    }

    /** Runs a restore that must succeed, and returns the text of each file that it wrote. */
    static Map<String, String> restore(Connector connector, Object path, String... options) throws IOException {
        Path to = SITE.path("restored/" + UUID.randomUUID());
        assertSucceeds(connector.run(
                "restore",
                Stream.concat(Stream.of(path, "--to", to), Stream.of(options)).toArray()));
        return texts(to);
    }

    static Map<String, String> restore(Feed feed, String name, String... options) throws IOException {
        return restore(FEEDS.connector(), feed.source().resolve(name), options);
    }

    static Map<String, String> texts(Path folder) throws IOException {
        Map<String, String> texts = new TreeMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                texts.put(folder.relativize(file).toString(), Files.readString(file, ISO_8859_1));
            }
        }
        return texts;
    }

    /** The hidden folder, "versions" or "trash", that has what was kept of the feed's files. */
    static HdfsFolder area(Feed feed, String kind) {
        return Shared.hdfs().folder("/.longshore-" + kind + feed.landing().path());
    }

    /** The texts of the plain files there. */
    static Collection<String> kept(Feed feed, String kind) throws IOException {
        return area(feed, kind).texts().values();
    }

    static int mode(HdfsFolder folder, String name) throws IOException {
        return folder.hdfs()
                .client()
                .getFileStatus(folder.file(name))
                .getPermission()
                .toShort();
    }

    static void chmod(Path path, String permissions) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }
}
