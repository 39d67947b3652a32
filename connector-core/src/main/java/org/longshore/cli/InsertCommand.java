package org.longshore.cli;

import com.google.common.io.CountingInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.longshore.cli.connection.Connection;
import org.longshore.cli.output.ProgressLine;
import org.longshore.cli.output.Terminal;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Field;
import org.longshore.spi.LocalFiles;
import org.longshore.task.Document;
import org.longshore.task.FolderModes;
import org.longshore.task.Task;
import org.longshore.wire.Insert;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;
import org.longshore.wire.Upload;
import org.longshore.wire.http.Batch;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.XmlWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "insert",
        description = "Writes one file, whole or not at all. OnConflict decides about one that is there.",
        footer = {
            Main.EXAMPLE + " q1.csv reports/",
            Main.EXAMPLE + " q1.csv -f Team=ops",
            "  date | ${COMMAND-FULL-NAME} " + Main.CONFIG + " - now.txt"
        })
final class InsertCommand extends FileCommand {
    @Parameters(index = "1", paramLabel = "FILE", description = "The file to send, or - for stdin.")
    private Path file = Path.of("");

    @Parameters(
            index = "2",
            arity = "0..1",
            paramLabel = "REFERENCE",
            description = "Where it goes. " + RELATIVE + " With none, or after a final /, the file keeps its name.")
    private String reference = "";

    @Option(
            names = {"-f", "--field"},
            paramLabel = "NAME=VALUE",
            description = "A field to keep with the file. May be repeated.")
    private List<String> fields = new ArrayList<>();

    private boolean fromStdin() {
        return file.toString().equals("-");
    }

    @Override
    boolean writes() {
        return true;
    }

    @Override
    String reference() {
        if (!fromStdin() && Files.isDirectory(file)) {
            throw Failure.invalid(file + " is a folder; insert takes one file, and sync lands folders");
        }
        if (!reference.isEmpty() && !reference.endsWith("/")) {
            return reference;
        }
        if (fromStdin()) {
            throw Failure.invalid("stdin has no name; give a REFERENCE that ends with one");
        }
        return reference + file.getFileName();
    }

    private Document document() {
        return new Document(
                reference(), fields.stream().map(InsertCommand::field).toList());
    }

    private static Field field(String text) {
        int equals = text.indexOf('=');
        if (equals < 1) {
            throw Failure.invalid("--field takes NAME=VALUE, not " + text);
        }
        return new Field(text.substring(0, equals), text.substring(equals + 1));
    }

    private static Map<String, String> request(Task task) {
        return Map.of("action", "Fetch", "FetchAction", "Insert", "Sync", "true", "ConfigSection", task.name());
    }

    // The form that people write by hand, with the content in base64.
    @Override
    String toCurl(Curl curl, Task task) {
        String marker = UUID.randomUUID().toString();
        String[] around = XmlWriter.write(new Node("InsertXML").add(Batch.document(0, document(), "content", marker)))
                .split(marker, -1);
        return "{ printf %s " + Curl.word(around[0]) + "; base64"
                + (fromStdin() ? "" : " < " + Curl.word(file.toString())) + "; printf %s " + Curl.word(around[1])
                + "; } |\n  " + curl.command(request(task)) + " --data-urlencode InsertXML@-";
    }

    @Override
    Exit run(Connection connection, Task task) {
        Document document = document();

        try (InputStream content = fromStdin() ? System.in : Files.newInputStream(file)) {
            Optional<Entry> before = regularFile();
            return report(connection.insert(task, new Upload(document, terms(before), new FileBytes(content, before))));
        } catch (IOException e) {
            throw Failure.of("read " + file, e);
        }
    }

    /** The bytes of the file or of stdin. A file's are confirmed only if it did not change while it was read. */
    private final class FileBytes implements Upload.Bytes {
        private final CountingInputStream counted;
        private final CheckedInputStream summed;
        private final Optional<Entry> before;

        FileBytes(InputStream content, Optional<Entry> before) {
            counted = new CountingInputStream(content);
            summed = new CheckedInputStream(counted, new CRC32C());
            this.before = before;
        }

        @Override
        public long size() {
            return before.map(Entry::size).orElse(Long.MAX_VALUE);
        }

        @Override
        public InputStream open() {
            return Failure.whileReading(file.toString(), summed);
        }

        @Override
        public Checksum confirm() {
            try {
                if (!regularFile().map(Entry::version).equals(before.map(Entry::version))) {
                    throw Failure.conflict(file + " changed while it was read");
                }
            } catch (IOException e) {
                throw Failure.of("read " + file, e);
            }
            return new Checksum((int) summed.getChecksum().getValue(), counted.getCount());
        }
    }

    /** As with a sync, the copy has the file's time, and a mode that is no wider. */
    private static Insert.Terms terms(Optional<Entry> source) {
        return new Insert.Terms(
                Set.of(),
                true,
                false,
                source.map(FolderModes.onDisk()::effective).orElse(Attributes.DEFAULT_MODE),
                source.map(Entry::modified).orElseGet(Instant::now),
                true,
                Origin.NONE,
                "");
    }

    private Optional<Entry> regularFile() throws IOException {
        return fromStdin() || !Files.isRegularFile(file)
                ? Optional.empty()
                : Optional.of(LocalFiles.entry(file, LocalFiles.location(LocalFiles.real(file.toAbsolutePath()))));
    }

    private static Exit report(Outcome outcome) {
        if (outcome instanceof Outcome.Landed receipt) {
            Terminal.say((receipt.adopted() ? "already there: " : "inserted ") + receipt.reference() + " ("
                    + ProgressLine.size(receipt.checksum().length()) + ", checksum " + receipt.checksum() + ")");
        } else if (outcome instanceof Outcome.Skipped skipped) {
            Terminal.say("skipped " + skipped.reference() + ": " + skipped.message());
        } else if (outcome instanceof Outcome.Failed failed) {
            Terminal.complain("failed: " + failed.reference() + ": " + failed.message());
            return failed.fault() == Fault.UNAVAILABLE ? Exit.UNAVAILABLE : Exit.FAILURES;
        }
        return Exit.DONE;
    }
}
