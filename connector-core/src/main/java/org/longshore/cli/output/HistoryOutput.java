package org.longshore.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.longshore.audit.history.HistoryPage;

/** Prints the lines of {@code history} as they come, for people, as CSV or as JSON. */
public abstract class HistoryOutput {
    private HistoryOutput() {}

    public abstract void print(List<HistoryPage.Line> lines) throws IOException;

    /** Ends an output that is whole. */
    public void finish() throws IOException {}

    public static HistoryOutput text() {
        return new Text();
    }

    public static HistoryOutput csv(OutputStream out) throws IOException {
        return new Csv(new OutputStreamWriter(out, UTF_8));
    }

    public static HistoryOutput json(OutputStream out) throws IOException {
        return new Json(new OutputStreamWriter(out, UTF_8));
    }

    private static final class Text extends HistoryOutput {
        @Override
        public void print(List<HistoryPage.Line> lines) {
            for (HistoryPage.Line line : lines) {
                Terminal.say("%s  %-7s %12d  %08x  %s%s"
                        .formatted(
                                line.time().truncatedTo(ChronoUnit.SECONDS),
                                line.event(),
                                line.checksum().length(),
                                line.checksum().crc32c(),
                                line.source(),
                                line.renamedTo()
                                        .map(to -> " is now " + to + " (was at " + line.target() + ")")
                                        .orElse(" -> " + line.target())));
            }
        }
    }

    private static final class Csv extends HistoryOutput {
        /**
         * Where a spreadsheet could see a formula start. One that splits at semicolons or tabs, as many do, ignores our
         * quotes, so the places after those and after a line break count too.
         */
        private static final Pattern FORMULA =
                Pattern.compile("(?<![^;\\t\\r\\n])(?=[\\s\"]*[-=+@\uFF0D\uFF1D\uFF0B\uFF20])");

        private final CSVPrinter printer;

        Csv(Writer out) throws IOException {
            printer = CSVFormat.RFC4180
                    .builder()
                    .setHeader("time", "task", "event", "source", "target", "size", "checksum", "renamedto")
                    .get()
                    .print(out);
        }

        @Override
        public void print(List<HistoryPage.Line> lines) throws IOException {
            for (HistoryPage.Line line : lines) {
                printer.printRecord(
                        line.time(),
                        asText(line.task()),
                        line.event(),
                        asText(line.source()),
                        asText(line.target()),
                        line.checksum().length(),
                        line.checksum(),
                        asText(line.renamedTo().orElse("")));
            }
            printer.flush();
        }

        private static String asText(String cell) {
            return FORMULA.matcher(cell).replaceAll("'");
        }
    }

    private static final class Json extends HistoryOutput {
        private final Writer out;
        private final JsonWriter json;

        Json(Writer out) throws IOException {
            this.out = new BufferedWriter(out);
            json = new JsonWriter(this.out);
            json.setIndent("  ");
            json.setSerializeNulls(false);
            json.beginArray();
        }

        @Override
        public void print(List<HistoryPage.Line> lines) throws IOException {
            for (HistoryPage.Line line : lines) {
                json.beginObject();
                json.name("time").value(line.time().toString());
                json.name("task").value(line.task());
                json.name("event").value(line.event());
                json.name("source").value(line.source());
                json.name("target").value(line.target());
                json.name("size").value(line.checksum().length());
                json.name("checksum").value(line.checksum().toString());
                json.name("renamedto").value(line.renamedTo().orElse(null));
                json.endObject();
            }
            json.flush();
        }

        @Override
        public void finish() throws IOException {
            json.endArray();
            out.write(System.lineSeparator());
            out.flush();
        }
    }
}
