package org.longshore.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.audit.history.HistoryPage;
import org.longshore.spi.Checksum;

class HistoryOutputTest {
    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "/in/a;=1+1;", "/in/a\n=1", "/in/a;\"=1"})
    void noCellIsAFormulaHoweverTheLineIsSplit(String name) throws IOException {
        String csv = csvOf(name);

        assertThat(csv.split("[,;\t\r\n]")).noneMatch(cell -> cell.matches("[\\s\"]*[-=+@].*"));
        assertThat(sourceIn(csv).replace("'", "")).isEqualTo(name);
    }

    @Test
    void anyOtherNameIsExact() throws IOException {
        String name = "/in/é \"a\",b-c=d\n.csv";

        assertThat(sourceIn(csvOf(name))).isEqualTo(name);
    }

    private static String csvOf(String name) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        HistoryOutput.csv(out)
                .print(List.of(new HistoryPage.Line(
                        Instant.EPOCH, name, "renamed", name, name, Checksum.EMPTY, Optional.of(name))));
        return out.toString(UTF_8);
    }

    private static String sourceIn(String csv) throws IOException {
        List<CSVRecord> rows = CSVFormat.RFC4180.parse(new StringReader(csv)).getRecords();
        assertThat(rows).hasSize(2);
        return rows.get(1).get(3);
    }
}
