package org.longshore.tools.init;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.longshore.tools.process.ToolException;

/**
 * The two config files and the script that land one folder in HDFS.
 *
 * @param folder where the three files go, and the connectors' state with them
 * @param source the absolute path of the folder to land
 */
public record Pipeline(Path folder, Path source, String targetUri, int filesystemPort, int hadoopPort) {
    private static final String SCRIPT = """
            -- Gives each file its address in HDFS: TargetUri, then the file's path below the source folder.
            function handler(config, document, params)
              local target = config:getValue(params.SECTION, "TargetUri")
              document:setReference(target .. "/" .. params.RELATIVE_PATH)
              return true -- false would drop the file
            end
            """;
    private static final Pattern PUNCTUATION = Pattern.compile("[,;#]|\\s//|//\\s");

    public Path filesystemConfig() {
        return folder.resolve("filesystem.cfg");
    }

    public Path hadoopConfig() {
        return folder.resolve("hadoop.cfg");
    }

    private Path script() {
        return folder.resolve("script.lua");
    }

    /**
     * How the sender reaches the Hadoop connector.
     *
     * @param senderLines continue the sender's {@code [Ingestion]}
     * @param serverLines continue the Hadoop connector's {@code [Server]}
     * @param secrets files by name, which only their owner may read
     */
    public record Link(String host, String senderLines, String serverLines, Map<String, String> secrets) {
        public static final Link LOOPBACK = new Link("localhost", "", "", Map.of());
    }

    public void write() throws IOException {
        write(Link.LOOPBACK);
    }

    /** Writes all the files, or none if any is already there. */
    public void write(Link link) throws IOException {
        List<String> taken = Stream.concat(
                        Stream.of(filesystemConfig(), hadoopConfig(), script()),
                        link.secrets().keySet().stream().sorted().map(folder::resolve))
                .filter(file -> Files.exists(file, NOFOLLOW_LINKS))
                .map(file -> file.getFileName().toString())
                .toList();
        if (!taken.isEmpty()) {
            throw ToolException.usage(
                    "%s already has %s, so nothing was written. Use another folder, or move what is there."
                            .formatted(folder, String.join(", ", taken)));
        }
        if (!Files.isWritable(folder)) {
            throw ToolException.usage("you cannot write to " + folder + ". Use another folder.");
        }
        Files.writeString(filesystemConfig(), filesystemText(link), CREATE_NEW);
        Files.writeString(hadoopConfig(), hadoopText(link), CREATE_NEW);
        for (Map.Entry<String, String> secret : link.secrets().entrySet()) {
            Path file = Files.createFile(
                    folder.resolve(secret.getKey()),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.writeString(file, secret.getValue());
        }
        Files.writeString(script(), SCRIPT, CREATE_NEW);
    }

    private String filesystemText(Link link) throws IOException {
        return """
                // The file-system connector finds what changed and sends it to the Hadoop connector.
                // Relative paths are relative to this file.

                [Server]
                Port=%s

                [Connector]
                // Holds the ledger of what has landed.
                DatastoreDirectory=state/filesystem

                [Ingestion]
                EnableIngestion=True
                IngesterType=Connector
                IngestHost=%s
                IngestPort=%s
                IngestActions=Lua:script.lua
                %s
                [FetchTasks]
                0=Files

                [Files]
                DirectoryPathCSVs=%s
                // script.lua lands each file at this address plus its path below the source folder, or its whole path if there are several.
                TargetUri=%s
                // A file that leaves the source stays at the target. With this line, its copy goes to the trash.
                // IngestEnableDeletes=True
                %s""".formatted(
                        filesystemPort,
                        link.host(),
                        hadoopPort,
                        link.senderLines(),
                        value(source.toString()),
                        value(targetUri),
                        exclusions());
    }

    /** A connector leaves its own files out of a scan, but it does not know the other connector's. */
    private String exclusions() throws IOException {
        if (!folder.toRealPath().startsWith(source.toRealPath())) {
            return "";
        }
        Path asScanned = source.resolve(source.toRealPath().relativize(folder.toRealPath()));
        return """
                // The Hadoop connector's files are inside the source folder, and should not land.
                PathNoCrawlRegex=%s
                PathCantHaveRegex=%s
                """.formatted(exactly(asScanned.resolve("state")), exactly(asScanned.resolve("hadoop.cfg")));
    }

    private String hadoopText(Link link) {
        return """
                // The Hadoop connector writes what it is sent into HDFS.
                // Relative paths are relative to this file.

                [Server]
                Port=%s
                %s
                [Connector]
                DatastoreDirectory=state/hadoop

                [FetchTasks]
                0=Landing

                [Landing]
                // No request can reach outside this folder.
                FileSystemRootUri=%s
                """.formatted(hadoopPort, link.serverLines(), value(targetUri));
    }

    private static String exactly(Path path) {
        return value(Pattern.quote(path.toString()));
    }

    /** Keeps text from being read as a second line, a list, a comment or an environment variable. */
    private static String value(String text) {
        if (text.contains("\n") || text.contains("\r")) {
            throw ToolException.usage("a config file cannot hold the line break in " + text + ". Rename the folder.");
        }
        boolean plain = !PUNCTUATION.matcher(text).find() && text.equals(text.strip());
        return (plain ? text : '"' + text.replace("\"", "\\\"") + '"')
                .replaceAll("\\$(?=\\{[A-Za-z_]\\w*(:-[^}]*)?})", "\\$\\$");
    }
}
