package org.longshore.e2e.hdfs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;
import static org.longshore.e2e.hdfs.Stores.assertFails;

import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Containers;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Meanwhile;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.hdfs.Stores.Opened;
import org.longshore.hadoop.SequenceFormat;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.CommitResult;
import org.longshore.spi.Environment;
import org.longshore.spi.Fault;
import org.longshore.spi.Forwarding;
import org.longshore.spi.Layers;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Mutation;
import org.longshore.spi.PendingFile;
import org.longshore.spi.SinkWriter;
import org.longshore.spi.Store;
import org.longshore.spi.WriteContext;

/** Packed folders with two writers, or with damage. */
class PackedFolderIT {
    private static final Layers LAYERS = Layers.with(new SequenceFormat());
    private static final String LOW = "1".repeat(16);
    private static final String HIGH = "2".repeat(16);

    @AutoClose
    private final Stores stores = new Stores();

    private final HdfsFolder folder = Shared.hdfs().newFolder();

    @Test
    void aNameThatIsPackedAfterWeLookedIsNotReplaced() throws IOException {
        Writer first = new Writer(LOW);
        Writer second = new Writer(HIGH);
        Runnable late = second.prepare("a", "second");

        first.prepare("a", "first").run();

        assertFails(Fault.CONFLICT, "another connector", late::run);
        assertOnlyPackHolds("first");
    }

    @Test
    void aNameThatIsPackedWhileWeWriteIsNotPackedAgain() throws IOException {
        Writer second = new Writer(HIGH);
        second.beforeIndex = new Writer(LOW).prepare("a", "first");

        assertFails(Fault.CONFLICT, "another connector", second.prepare("a", "second")::run);
        assertOnlyPackHolds("first");
    }

    @ParameterizedTest
    @CsvSource({"1111111111111111, 2222222222222222", "2222222222222222, 1111111111111111"})
    void aConnectorThatStallsBeforeItsLastStepBlocksNobodyAndCannotTakeIt(String stalled, String other)
            throws IOException {
        Writer slow = new Writer(stalled);
        slow.beforeContainer = new Writer(other).prepare("a", "quick");

        assertFails(Fault.UNAVAILABLE, "is gone", slow.prepare("a", "slow")::run);
        assertOnlyPackHolds("quick");
    }

    @Test
    void ofTwoThatHaveBothPublishedTheirIndexOneLands() throws Exception {
        CyclicBarrier together = new CyclicBarrier(2);
        List<Meanwhile<Optional<String>>> racers = Stream.of(LOW, HIGH)
                .map(owner -> {
                    Writer writer = new Writer(owner);
                    writer.afterIndex = () -> Await.until("the other connector", () -> together.await() >= 0);
                    Runnable change = writer.prepare("a", owner);
                    return new Meanwhile<>(
                            () -> catchThrowable(change::run) == null ? Optional.of(owner) : Optional.<String>empty());
                })
                .toList();

        List<String> landed = Stream.of(racers.get(0).result(), racers.get(1).result())
                .flatMap(Optional::stream)
                .toList();

        assertThat(landed).hasSize(1);
        assertOnlyPackHolds(landed.get(0));
    }

    @ParameterizedTest
    @CsvSource({"1111111111111111, 2222222222222222", "2222222222222222, 1111111111111111"})
    void aNameIsClaimedAlsoWhenItIsAddedToAnOpenContainer(String stalled, String other) throws IOException {
        Writer slow = new Writer(stalled);
        slow.prepare("first", "1").run();
        slow.beforeContainer = new Writer(other).prepare("a", "quick");

        assertFails(Fault.UNAVAILABLE, "is gone", slow.prepare("a", "slow")::run);

        assertThat(Containers.texts(folder)).containsOnly(entry("first", "1"), entry("a", "quick"));
        assertThat(folder.names()).hasSize(4);
    }

    @Test
    void anIndexThatIsAboutToCountIsSparedByAnotherConnector() throws IOException {
        Writer slow = new Writer(HIGH);
        slow.prepare("first", "1").run();
        slow.beforeContainer = new Writer(LOW).prepare("b", "2");

        slow.prepare("a", "3").run();

        assertThat(stores.open(folder.uri(), "Pack=Tar").list())
                .extracting(file -> file.location().name())
                .containsOnly("first", "a", "b");
    }

    @Test
    void otherNamesAreNoConflict() throws IOException {
        Writer slow = new Writer(HIGH);
        slow.beforeContainer = new Writer(LOW).prepare("b", "2");

        slow.prepare("a", "1").run();

        assertThat(Containers.texts(folder)).containsOnly(entry("a", "1"), entry("b", "2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Tar", "SequenceFile"})
    void aMemberThatFailsItsChecksumIsNeverServed(String format) throws IOException {
        Writer writer = new Writer(LOW, "Pack=" + format);
        Opened task = writer.task;
        writer.prepare("sound", "fine", "spoilt", "right").run();
        String container = Containers.in(folder).get(0);
        byte[] damaged = new String(folder.bytes(container), ISO_8859_1)
                .replace("right", "wrong")
                .getBytes(ISO_8859_1);
        try (OutputStream file = Shared.hdfs().client().create(folder.file(container))) {
            file.write(damaged);
        }

        for (String neighbour : List.of("rewritten", "and again", "last")) {
            assertFails(Fault.FAILED, "verify --repair", () -> task.text("spoilt"));
            assertThat(task.store().checksum(task.entry("spoilt"))).isEqualTo(Checksum.of("wrong".getBytes(UTF_8)));
            writer.prepare("sound", neighbour).run();
            assertThat(task.text("sound")).isEqualTo(neighbour);
        }

        writer.prepare("spoilt", "right").run();
        assertThat(task.text("spoilt")).isEqualTo("right");
    }

    @Test
    void aDamagedContainerFailsOnlyTheChangesToItsOwnMembers() throws IOException {
        Writer writer = new Writer(LOW);
        writer.prepare("edited", "1", "lost", "2").run();
        String damaged = Containers.in(folder).get(0);
        new Writer(HIGH).prepare("elsewhere", "3").run();
        byte[] bytes = new String(folder.bytes(damaged), ISO_8859_1)
                .replace("lost", "LOST")
                .getBytes(ISO_8859_1);
        try (OutputStream file = Shared.hdfs().client().create(folder.file(damaged))) {
            file.write(bytes);
        }

        List<CommitResult> results =
                writer.prepareAll("edited", "4", "elsewhere", "5", "new", "6").get();

        assertThatThrownBy(results.get(0)::orThrow).hasMessageContaining("is damaged");
        assertThat(results.subList(1, 3)).hasOnlyElementsOfType(CommitResult.Done.class);
        assertThat(writer.task.text("elsewhere")).isEqualTo("5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Tar", "SequenceFile"})
    void aMemberKeepsADateBefore1970(String format) {
        Writer writer = new Writer(LOW, "Pack=" + format);

        writer.prepare("a", "1").run();

        assertThat(writer.task.entry("a").modified()).isEqualTo(Writer.MODIFIED);
    }

    private void assertOnlyPackHolds(String text) throws IOException {
        assertThat(folder.names()).hasSize(2);
        assertThat(stores.open(folder.uri(), "Pack=Tar").text("a")).isEqualTo(text);
    }

    /** Packs as a connector does, and lets a test act between its steps. */
    private final class Writer {
        static final Instant MODIFIED = Instant.parse("1969-07-20T20:17:40.250Z");

        final Opened task;
        private final String owner;
        Runnable beforeIndex = () -> {};
        Runnable afterIndex = () -> {};
        Runnable beforeContainer = () -> {};

        Writer(String owner) {
            this(owner, "Pack=Tar");
        }

        Writer(String owner, String setting) {
            this.owner = owner;
            task = stores.open(folder.uri(), setting);
        }

        /** Looks at the names now, and returns the change. Each name is followed by its text. */
        Runnable prepare(String... namesAndTexts) {
            Supplier<List<CommitResult>> commit = prepareAll(namesAndTexts);
            return () -> commit.get().forEach(CommitResult::orThrow);
        }

        Supplier<List<CommitResult>> prepareAll(String... namesAndTexts) {
            Store plain = stores.open(folder.uri()).store();
            SinkWriter writer = LAYERS.around(withHooks(plain), task.settings())
                    .begin(WriteContext.stateless(task.settings(), Environment.SYSTEM, owner));
            List<Mutation> puts = new ArrayList<>();
            for (int i = 0; i < namesAndTexts.length; i += 2) {
                byte[] bytes = namesAndTexts[i + 1].getBytes(UTF_8);
                Location file = task.at(namesAndTexts[i]);
                PendingFile content = writer.upload(
                        file, new Attributes(0644, new Metadata(MODIFIED, null, List.of()), false, task.settings()));
                content.write(bytes, 0, bytes.length);
                content.seal();
                puts.add(new Mutation.Put(
                        content, task.store().statAll(List.of(file)).get(file), null));
            }
            return () -> {
                try (writer) {
                    return writer.commit(puts);
                }
            };
        }

        private Store withHooks(Store plain) {
            return Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
                Object result = Forwarding.call(method, plain, arguments);
                return result instanceof SinkWriter writer ? withHooks(writer) : result;
            });
        }

        private SinkWriter withHooks(SinkWriter real) {
            return new SinkWriter() {
                @Override
                public PendingFile upload(Location file, Attributes attributes, Location workFolder) {
                    return real.upload(file, attributes, workFolder);
                }

                @Override
                public List<CommitResult> commit(List<Mutation> changes) {
                    boolean index = changes.get(0).location().name().endsWith(".index");
                    (index ? beforeIndex : beforeContainer).run();
                    List<CommitResult> results = real.commit(changes);
                    if (index) {
                        afterIndex.run();
                    }
                    return results;
                }
            };
        }
    }
}
