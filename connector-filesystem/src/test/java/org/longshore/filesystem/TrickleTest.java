package org.longshore.filesystem;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.config.Config;
import org.longshore.config.Settings;
import org.longshore.spi.Attributes;
import org.longshore.spi.Environment;
import org.longshore.spi.Forwarding;
import org.longshore.spi.Layers;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Mutation;
import org.longshore.spi.PendingFile;
import org.longshore.spi.SinkWriter;
import org.longshore.spi.Store;
import org.longshore.spi.TemporaryNames;
import org.longshore.spi.WriteContext;

/** Files that arrive one by one at a task with Pack. */
class TrickleTest {
    @TempDir
    private Path scratch;

    private Path root;
    private Settings settings;
    private Store store;
    private Duration passed = Duration.ZERO;
    private String owner = "0123456789abcdef";

    @BeforeEach
    void makeTheRoot() throws IOException {
        root = Files.createDirectory(scratch.resolve("root"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Pack=Tar", "Pack=Lines", "Pack=Tar\nPackCompress=True", "Pack=Lines\nPackCompress=True"})
    void aFileEachSecondMakesOneContainerAndItsIndex(String lines) throws IOException {
        open(lines);
        for (int i = 0; i < 180; i++) {
            put(i + ".json", "{\"n\":" + i + "}");
            assertThat(read(i + ".json")).as("nothing waits").asString(UTF_8).isEqualTo("{\"n\":" + i + "}");
            passed = passed.plusSeconds(1);
        }

        assertThat(names()).hasSize(2);
        assertThat(containers()).hasSize(1);
        assertThat(read("0.json")).asString(UTF_8).isEqualTo("{\"n\":0}");
    }

    @Test
    void namesWithOneHashCodeAreToldApartInAnyContainer() throws IOException {
        open("Pack=Tar");
        for (String name : List.of("AaAa", "BBBB", "AaBB")) {
            put(name, name);
            passed = passed.plusHours(2);
        }
        put("BBBB", "again");

        assertThat(containers()).hasSize(3);
        assertThat(read("AaAa")).asString(UTF_8).isEqualTo("AaAa");
        assertThat(read("BBBB")).asString(UTF_8).isEqualTo("again");
        assertThat(read("AaBB")).asString(UTF_8).isEqualTo("AaBB");
    }

    @Test
    void aContainerClosesAnHourAfterItsStartHoweverOftenItIsWritten() throws IOException {
        open("Pack=Lines");
        for (int minute = 0; minute <= 80; minute += 20) {
            passed = Duration.ofMinutes(minute).plusSeconds(minute);
            put("at" + minute, "minute " + minute);
        }

        assertThat(texts()).containsOnly("minute 0\nminute 20\nminute 40\n", "minute 60\nminute 80\n");
    }

    @Test
    void aContainerThatIsFullIsLeftAlone() throws IOException {
        open("Pack=Lines", "PackSize=10");
        for (String name : List.of("aaaa", "bbbb", "cccc", "dd")) {
            put(name, name);
        }

        assertThat(texts()).containsOnly("aaaa\nbbbb\n", "cccc\ndd\n");
    }

    @Test
    void aPrivateFileDoesNotCloseTheOpenContainerToItsReaders() throws IOException {
        open("Pack=Lines");
        put("a", "open".getBytes(UTF_8), 0644);
        put("b", "secret".getBytes(UTF_8), 0600);
        put("c", "open too".getBytes(UTF_8), 0644);
        put("d", "secret too".getBytes(UTF_8), 0600);

        Map<String, String> modes = new HashMap<>();
        for (Path container : containers()) {
            modes.put(
                    Files.readString(container),
                    PosixFilePermissions.toString(Files.getPosixFilePermissions(container)));
        }
        assertThat(modes).isEqualTo(Map.of("open\nopen too\n", "rw-r--r--", "secret\nsecret too\n", "rw-------"));
    }

    @Test
    void noFileIsAddedToAContainerOfAnotherConnectorOrFormatOrToADamagedOne() throws IOException {
        open("Pack=Lines");
        put("a", "first");
        Files.writeString(containers().get(0), "wrong\n");
        put("b", "second");
        owner = "fedcba9876543210";
        put("c", "third");
        open("Pack=Tar");
        put("d", "fourth");

        assertThat(containers()).hasSize(4);
        assertThat(read("b")).asString(UTF_8).isEqualTo("second");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void linesAreThoseOfTheMembersAndMembersComeBackByteForByte(boolean compressed) throws IOException {
        open("Pack=Lines", "PackCompress=" + compressed);
        Map<String, String> files = new LinkedHashMap<>();
        files.put("empty", "");
        files.put("no end", "one");
        files.put("unix", "two\nthree\n");
        files.put("windows", "\uFEFFfour\r\nfünf\r\n");
        files.put("only a mark", "\uFEFF");
        files.put("long", "6\n".repeat(200_000));
        files.put("in the next block", "seven");
        files.put("hive", "8\u00019");
        files.forEach(this::put);
        put("no end", "ONE");
        files.put("no end", "ONE");

        try (InputStream stored = Files.newInputStream(containers().get(0))) {
            assertThat((compressed ? new GZIPInputStream(stored) : stored).readAllBytes())
                    .asString(UTF_8)
                    .isEqualTo("ONE\ntwo\nthree\nfour\r\nfünf\r\n" + "6\n".repeat(200_000) + "seven\n8\u00019\n");
        }
        for (Map.Entry<String, String> file : files.entrySet()) {
            assertThat(read(file.getKey()))
                    .as(file.getKey())
                    .isEqualTo(file.getValue().getBytes(UTF_8));
        }
    }

    @Test
    void aFileThatIsNotLinesOfTextStandsOnItsOwn() throws IOException {
        open("Pack=Lines");
        put("text", "[INFO] stays\n{\"a\":1}\n{\"a\":2}");
        put("was text", "leaves");
        Map<String, byte[]> others = Map.of(
                "was text",
                new byte[] {'P', 'K', 3, 4, 0},
                "pretty",
                "{\r\n  \"a\": 1\r\n}".getBytes(UTF_8),
                "array",
                "[{\"a\":1},\n{\"a\":2}]".getBytes(UTF_8),
                "xml",
                "<?xml version='1.0'?><a/>".getBytes(UTF_8),
                "utf-16",
                "text".getBytes(StandardCharsets.UTF_16),
                "latin-1",
                "fünf".getBytes(ISO_8859_1));
        others.forEach((name, bytes) -> put(name, bytes, 0644));

        assertThat(texts()).containsOnly("[INFO] stays\n{\"a\":1}\n{\"a\":2}\n");
        others.forEach((name, bytes) -> assertThat(root.resolve(name)).hasBinaryContent(bytes));
    }

    @Test
    void aSweepRemovesOurIndexWhoseContainerNeverCameAndSparesAnothers() throws IOException {
        open("Pack=Lines");
        put("a", "ours");
        owner = "fedcba9876543210";
        put("b", "theirs");
        for (Path container : containers()) {
            Files.delete(container);
        }

        store.sweep(at("a").parent(), new TemporaryNames("0123456789abcdef"));

        assertThat(names()).singleElement().asString().contains(owner);
    }

    @Test
    void aReaderThatARewriteOvertakesStartsAgain() throws IOException {
        open("Pack=Lines");
        put("a", "first");
        Store plain = new FileSystemConnector().open(settings);
        AtomicInteger rewrites = new AtomicInteger();
        Store overtaken = Layers.with()
                .around(
                        Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
                            if (method.getName().equals("open") && rewrites.incrementAndGet() <= 2) {
                                put("next " + rewrites, "more");
                            }
                            return Forwarding.call(method, plain, arguments);
                        }),
                        settings);

        assertThat(overtaken.open(at("a"), 0)).hasContent("first");
        assertThat(texts()).containsOnly("first\nmore\nmore\n");
    }

    @Test
    void theMovesOfOneRequestListEachFolderOnce() throws IOException {
        open("Pack=Lines");
        put("member", "first");
        List<String> names = List.of("a", "b", "c", "d");
        for (String name : names) {
            Files.writeString(root.resolve(name), name);
        }
        Store plain = new FileSystemConnector().open(settings);
        AtomicInteger listings = new AtomicInteger();
        Store counted = Layers.with()
                .around(
                        Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
                            listings.addAndGet(method.getName().equals("list") ? 1 : 0);
                            return Forwarding.call(method, plain, arguments);
                        }),
                        settings);

        try (SinkWriter writer =
                counted.begin(WriteContext.stateless(settings, Environment.SYSTEM, "0123456789abcdef"))) {
            names.forEach(name -> writer.move(plain.stat(at(name)).orElseThrow(), at(name + "2"), 0644));
            assertThatThrownBy(() -> writer.move(plain.stat(at("a2")).orElseThrow(), at("member"), 0644))
                    .hasMessageContaining("member");
        }
        assertThat(listings).hasValue(1);
    }

    private void open(String... lines) throws IOException {
        Path config = Files.writeString(scratch.resolve("task.cfg"), "[Task]\n" + LayeredDisk.taskLines(root, lines));
        settings = new Settings(Config.read(config), "Task");
        store = new LayeredDisk().open(settings);
    }

    private Location at(String name) {
        return store.namespace().roots().get(0).child(name);
    }

    private void put(String name, String text) {
        put(name, text.getBytes(UTF_8), 0644);
    }

    private void put(String name, byte[] bytes, int mode) {
        Environment later = Reflection.newProxy(
                Environment.class,
                (proxy, method, arguments) -> method.getName().equals("now")
                        ? Instant.now().plus(passed)
                        : method.invoke(Environment.SYSTEM, arguments));
        try (SinkWriter writer = store.begin(WriteContext.stateless(settings, later, owner));
                PendingFile content = writer.upload(at(name), new Attributes(mode, Metadata.NONE, false, settings))
                        .filledWith(ByteBuffer.wrap(bytes))) {
            writer.commitOne(new Mutation.Put(content, store.stat(at(name)).orElse(null), null));
        }
    }

    private byte[] read(String name) throws IOException {
        try (InputStream content = store.open(at(name), 0)) {
            return content.readAllBytes();
        }
    }

    private List<Path> names() throws IOException {
        try (Stream<Path> files = Files.list(root)) {
            return files.toList();
        }
    }

    private List<Path> containers() throws IOException {
        return names().stream()
                .filter(file -> file.getFileName().toString().startsWith("pack-"))
                .toList();
    }

    private List<String> texts() throws IOException {
        List<String> texts = new ArrayList<>();
        for (Path container : containers()) {
            texts.add(Files.readString(container));
        }
        return texts;
    }
}
