package org.longshore.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.spi.Field;
import org.longshore.task.Document;

class ExampleScriptsTest {
    private static final String TARGET = "hdfs://localhost:8020/landing";
    private static final String ALL = "json-side-file drop-by-field hdfs-reference date-partitions route-by-extension";
    private static final Field MODIFIED = new Field("LASTMODIFIED", "1710028799");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "date-partitions, a/é😀.txt, /dt=2024-03-09/a/é😀.txt",
        "route-by-extension, a/b.CSV, /tables/a/b.CSV",
        "route-by-extension, a.pdf/b, /other/a.pdf/b",
        "route-by-extension, .png, /other/.png",
        "date-partitions route-by-extension, b.tar.png, /images/dt=2024-03-09/b.tar.png"
    })
    void placesFiles(String scripts, String name, String expected) throws IOException {
        assertThat(Scripts.apply(load("hdfs-reference " + scripts), folder + "/" + name, MODIFIED)
                        .reference())
                .isEqualTo(TARGET + expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"date-partitions", "route-by-extension"})
    void saysWhatMustRunFirst(String script) {
        assertThatThrownBy(() -> Scripts.apply(load(script), "/a", MODIFIED))
                .hasMessageContaining("put Lua:hdfs-reference.lua before");
    }

    @Test
    void takesFieldsFromASideFileAndDropsIt() throws IOException {
        Path file = Files.writeString(folder.resolve("a.pdf"), "x");
        Path side = Files.writeString(
                folder.resolve("a.pdf.json"), "\uFEFF{\"Tags\": [\"é\", 2],\r\n\"Review\": {\"By\": \"😀\"}}\r\n");
        Document landed = Scripts.apply(load(ALL), file.toString(), MODIFIED);
        assertThat(landed.reference()).isEqualTo(TARGET + "/documents/dt=2024-03-09/a.pdf");
        assertThat(Scripts.spell(landed)).isEqualTo("LASTMODIFIED=1710028799 Review/By=😀 Tags=é Tags=2");
        assertThat(droppedBy(side, MODIFIED)).isEqualTo("json-side-file.lua");
        assertThat(droppedBy(folder.resolve("alone.json"), MODIFIED)).isEmpty();
    }

    @Test
    void namesABrokenSideFile() throws IOException {
        Files.writeString(folder.resolve("a.json"), "{\n\"a\": }");
        assertThatThrownBy(() -> droppedBy(folder.resolve("a"), MODIFIED))
                .hasMessageContaining("a.json: the text is not valid JSON at line 2");
    }

    @Test
    void dropsByField() throws IOException {
        Files.writeString(folder.resolve("a.json"), "{\"classification\": [\"x\", \"Secret \"]}");
        assertThat(droppedBy(folder.resolve("a"), MODIFIED)).isEqualTo("drop-by-field.lua");
        assertThat(droppedBy(folder.resolve("b"), new Field("FILESIZE", "0"))).isEqualTo("drop-by-field.lua");
        assertThat(droppedBy(folder.resolve("b"), MODIFIED, new Field("FILESIZE", "10")))
                .isEmpty();
    }

    @Test
    void letsDeletesPass() throws IOException {
        assertThat(load(ALL).apply(new Document("/a", List.of(new Field("FILESIZE", "0"))), Pipeline.Event.DELETE, ""))
                .isPresent();
    }

    private String droppedBy(Path file, Field... fields) throws IOException {
        Pipeline pipeline = load(ALL);
        return pipeline.apply(new Document(file.toString(), List.of(fields)), Pipeline.Event.ADD, file.toString())
                        .isPresent()
                ? ""
                : pipeline.droppedBy();
    }

    private Pipeline load(String scripts) throws IOException {
        String actions = Stream.of(scripts.split(" ", -1))
                .map(name -> "Lua:" + Path.of("../lua-scripts", name + ".lua").toAbsolutePath())
                .collect(Collectors.joining(","));
        return Scripts.load(folder, actions, "TargetUri=" + TARGET + "/\nDirectoryPathCSVs=.");
    }
}
