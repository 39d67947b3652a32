package org.longshore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.longshore.aci.Actions;
import org.longshore.config.Config;
import org.longshore.filesystem.FileSystemConnector;
import org.longshore.receive.InProcessTransport;
import org.longshore.runtime.Service;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.server.ActionServer;
import org.longshore.spi.Checksum;
import org.longshore.spi.Connector;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.state.State;
import org.longshore.task.Document;
import org.longshore.wire.Holding;
import org.longshore.wire.Insert;
import org.longshore.wire.KeptSizes;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;
import org.longshore.wire.Stamp;
import org.longshore.wire.Transport;
import org.longshore.wire.Upload;
import org.longshore.wire.http.HttpTransport;

/** Both transports give a sender the same answers, from a real receiver on a real disk. */
class TransportTest {
    private static final String SENDER = "0123456789abcdef";
    private static final Origin FIRST_RUN = new Origin(SENDER, 1, Origin.Keep.VERSION);

    @TempDir
    Path folder;

    private Path root;
    private Service service;
    private ActionServer server;
    private Transport transport;

    enum Kind {
        HTTP,
        IN_PROCESS
    }

    private void connect(Kind kind, String moreSettings) throws IOException {
        root = Files.createDirectory(folder.toRealPath().resolve("root"));
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path file = Files.writeString(folder.resolve("target.cfg"), """
                [Server]
                Port=%d
                [Ingestion]
                IngestHost=127.0.0.1
                IngestPort=%1$d
                [FetchTasks]
                0=Files
                [Files]
                DirectoryPathCSVs=%s
                Writable=True
                %s
                """.formatted(port, root, moreSettings));
        Connector connector = new FileSystemConnector();
        Setup setup = Setup.of(connector, Config.read(file), Setup.declarations(connector, List.of()), List.of());
        service = new Service(
                setup,
                State.tryOpen(ServiceSettings.stateFolder(setup.config())).orElseThrow());
        if (kind == Kind.HTTP) {
            server = new ActionServer(service, new Actions(service));
            server.start();
        }
        Transport.Factory factory = kind == Kind.HTTP ? HttpTransport::new : InProcessTransport.to(service.receiver());
        transport = factory.open(setup.tasks().get(0));
    }

    @AfterEach
    void close() {
        transport.close();
        if (server != null) {
            server.close();
        }
        service.close();
    }

    @ParameterizedTest
    @EnumSource
    void aFileLandsAndIsReplacedNarrowedAndDeleted(Kind kind) throws IOException {
        connect(kind, "");
        String file = root + "/a/b.txt";
        Outcome.Landed first =
                (Outcome.Landed) send(upload(file, text("one"), Set.of())).get(0);
        Outcome.Landed second = (Outcome.Landed)
                send(upload(file, text("three"), Set.of(first.checksum()))).get(0);

        assertThat(Path.of(file)).hasContent("three");
        assertThat(transport.stat(List.of(file), 5, true))
                .singleElement()
                .isInstanceOfSatisfying(
                        Outcome.Landed.class,
                        there -> assertThat(there.checksum()).isEqualTo(second.checksum()));
        assertThat(listing()).containsExactly(file);
        assertThat(transport.holdings().earlier(file)).extracting(Holding::size).containsExactly(3L);
        transport
                .holdings()
                .read(
                        file,
                        first.checksum(),
                        Instant.EPOCH,
                        bytes -> assertThat(bytes).hasContent("one"));
        List<Checksum> receipts = new ArrayList<>();
        transport.receipts(SENDER, 0, receipt -> receipts.add(receipt.checksum()));
        assertThat(receipts).containsExactly(first.checksum(), second.checksum());

        List<Transport.Copy> copy = List.of(new Transport.Copy(file, Set.of(second.checksum()), 0600));
        assertThat(transport.narrow(copy)).isEqualTo(new Transport.Narrowed(List.of(Optional.empty()), 1));
        assertThat(transport.delete(copy, FIRST_RUN.keeping(Origin.Keep.TRASH))).containsExactly(Optional.empty());
        assertThat(listing()).isEmpty();
        assertThat(transport.kept(SENDER))
                .isEqualTo(new KeptSizes(new KeptSizes.Size(1, 3), new KeptSizes.Size(1, 5), KeptSizes.Size.NONE));
    }

    @ParameterizedTest
    @EnumSource
    void oneUploadsTroubleIsItsAlone(Kind kind) throws IOException {
        connect(kind, "");
        Files.writeString(root.resolve("taken"), "someone else's");
        byte[] large = new byte[3 << 20];

        List<Outcome> outcomes = send(
                upload(folder + "/outside", text("x"), Set.of()),
                upload(root + "/taken", text("x"), Set.of()),
                upload(root + "/damaged", confirming(new byte[10], () -> Checksum.EMPTY), Set.of()),
                upload(root + "/damaged-large", confirming(large, () -> Checksum.EMPTY), Set.of()),
                upload(
                        root + "/changed",
                        confirming(large, () -> {
                            throw Failure.conflict("it changed");
                        }),
                        Set.of()),
                upload(root + "/good", Upload.of(large), Set.of()));

        assertThat(outcomes.subList(0, 5))
                .extracting(outcome -> ((Outcome.Failed) outcome).fault())
                .containsExactly(Fault.DENIED, Fault.CONFLICT, Fault.UNAVAILABLE, Fault.UNAVAILABLE, Fault.UNAVAILABLE);
        assertThat(((Outcome.Failed) outcomes.get(4)).message()).isEqualTo("the sender gave up: it changed");
        assertThat(listing()).containsExactlyInAnyOrder(root + "/taken", root + "/good");
        assertThat(root.resolve("taken")).hasContent("someone else's");
        assertThat(root.resolve("good")).hasBinaryContent(large);
        assertThat(folder.resolve("outside")).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource
    void aStopOfTheSenderEndsTheRequest(Kind kind) throws IOException {
        connect(kind, "");
        Upload stopping = upload(
                root + "/a",
                confirming(new byte[10], () -> {
                    throw new Control.Stopped();
                }),
                Set.of());

        assertThatThrownBy(() -> send(stopping, upload(root + "/b", text("b"), Set.of())))
                .isInstanceOf(Control.Stopped.class);
        assertThat(listing()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aRequestOfAnOvertakenRunIsRefused(Kind kind) throws IOException {
        connect(kind, "");
        assertThat(transport.stamp(SENDER, root.toString(), 2)).isEqualTo(new Stamp(2, 2));
        assertThat(transport.greet(SENDER, root.toString()).stamp()).isEqualTo(new Stamp(2, 2));

        assertThatThrownBy(() -> send(upload(root + "/late", text("x"), Set.of())))
                .hasMessageContaining("after a later run");
        assertThat(listing()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theTargetsScriptsRun(Kind kind) throws IOException {
        Files.writeString(folder.resolve("drop.lua"), "function handler(config, document, params) return false end");
        connect(kind, "InsertActions=Lua:drop.lua");

        assertThat(send(upload(root + "/a", text("x"), Set.of())))
                .singleElement()
                .isInstanceOfSatisfying(
                        Outcome.Failed.class,
                        failed -> assertThat(failed.message()).contains("InsertActions dropped"));
        assertThat(listing()).isEmpty();
    }

    private List<Outcome> send(Upload... uploads) {
        return transport.insert(List.of(uploads));
    }

    private List<String> listing() {
        List<String> lines = new ArrayList<>();
        transport.list(root.toString(), lines::add, lines::add);
        return lines;
    }

    private static Upload upload(String reference, Upload.Bytes bytes, Set<Checksum> sent) {
        Insert.Terms terms = new Insert.Terms(
                sent, false, false, 0644, Instant.ofEpochSecond(1_700_000_000), false, FIRST_RUN, "/source");
        return new Upload(new Document(reference, List.of()), terms, bytes);
    }

    private static Upload.Bytes text(String text) {
        return Upload.of(text.getBytes(UTF_8));
    }

    private static Upload.Bytes confirming(byte[] bytes, Supplier<Checksum> confirmation) {
        return new Upload.Bytes() {
            @Override
            public long size() {
                return bytes.length;
            }

            @Override
            public InputStream open() {
                return new ByteArrayInputStream(bytes);
            }

            @Override
            public Checksum confirm() {
                return confirmation.get();
            }
        };
    }
}
