package org.longshore.e2e.hdfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.hdfs.Stores.assertFails;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.hdfs.Stores.Opened;
import org.longshore.spi.Fault;

/** Readers of Parquet, ORC and Avro cannot open a file that is gzipped as a whole. */
class TableFilesIT {
    @AutoClose
    private final Stores stores = new Stores();

    private final HdfsFolder folder = Shared.hdfs().newFolder();
    private final FileSystem hdfs = Shared.hdfs().client();

    private static final String PARQUET = "PAR1\u0015\u0004\u0015 columns PAR1";

    @Test
    void theyAreStoredAsTheyAreByNameOrByContent() throws IOException {
        Opened task = stores.open(folder.uri(), "Compress=gzip");
        var files = Map.of(
                "a.parquet", "",
                "b.ORC", "x",
                "c.avro", "x",
                "000000_0", PARQUET + "x".repeat(1000),
                "000001_0", "ORC\n\u0006\n\u0004\0\0",
                "000002_0", "Obj\u0001\u0004avro.schema",
                "encrypted", "PARE\u0010\0\0\0");

        files.forEach(task::put);

        assertThat(folder.texts()).isEqualTo(files);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "P", "ORCHID,COLOUR\n", "PARENT_ID\tNAME\r\n", "Object"})
    void textThatStartsLikeThemIsCompressed(String text) throws IOException {
        Opened task = stores.open(folder.uri(), "Compress=gzip");

        task.put("a", text);

        assertThat(folder.names()).containsOnly("a.gz");
        assertThat(task.text("a")).isEqualTo(text);
    }

    @Test
    void oneThatWasStoredCompressedIsFoundAndItsNextContentIsNot() throws IOException {
        Opened task = stores.open(folder.uri(), "Compress=gzip");
        task.put("a", "old");
        hdfs.rename(folder.file("a.gz"), folder.file("a.parquet.gz"));

        assertThat(task.text("a.parquet")).isEqualTo("old");
        assertThat(task.list()).extracting(entry -> entry.location().name()).containsExactly("a.parquet");

        task.put("a.parquet", PARQUET);
        assertThat(folder.texts()).containsOnly(entry("a.parquet", PARQUET));
    }

    @Test
    void aChangeOfFormThatWasCutShortIsFinishedButTakesNoOtherFilesPlace() throws IOException {
        Opened task = stores.open(folder.uri(), "Compress=gzip");
        task.put("a", "old");

        folder.write("a", "another program's");
        assertFails(Fault.CONFLICT, "in the way", () -> task.put("a", PARQUET));

        folder.write("a", PARQUET);
        task.put("a", PARQUET);
        assertThat(folder.texts()).contains(entry("a", PARQUET)).doesNotContainKey("a.gz");
    }
}
