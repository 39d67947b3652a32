package org.longshore.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.aci.Actions;
import org.longshore.config.Config;
import org.longshore.filesystem.FileSystemConnector;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.server.ActionServer;
import org.longshore.spi.Checksum;
import org.longshore.spi.Connector;
import org.longshore.spi.Forwarding;
import org.longshore.spi.StagingStore;
import org.longshore.state.State;
import org.longshore.task.Document;
import org.longshore.wire.Count;
import org.longshore.wire.Insert;
import org.longshore.wire.Origin;
import org.longshore.wire.Report;
import org.longshore.wire.http.ActionClient;
import org.longshore.wire.http.Batch;
import org.longshore.wire.http.Endpoint;
import org.longshore.wire.http.HttpTransport;

/** Over HTTP, a sender waits for a table that is at work, and not for one that is stuck. */
@Tag("full")
class LongLoadTest extends WithSite {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile Runnable beforeEachFile = () -> {};
    private Service service;
    private ActionServer server;
    private int port;

    @BeforeEach
    void serve() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Connector disk = Reflection.newProxy(Connector.class, (proxy, method, arguments) -> {
            Object result = Forwarding.call(method, new FileSystemConnector(), arguments);
            return result instanceof StagingStore store ? slow(store) : result;
        });
        Connector connector = new IcebergConnector(List.of(disk));
        Path file = Files.writeString(
                site.folder.resolve("served.cfg"),
                "[Server]\nPort=" + port + "\n[FetchTasks]\n0=T\n[T]\nIcebergTable=" + site.table);
        Setup setup = Setup.of(connector, Config.read(file), Setup.declarations(connector, List.of()), List.of());
        service = new Service(
                setup, State.tryOpen(site.folder.resolve("state/served")).orElseThrow());
        server = new ActionServer(service, new Actions(service));
        server.start();

        // The first load also loads the classes, which may take any time.
        String target = "IngestHost=127.0.0.1\nIngestPort=" + port;
        site.remote = HttpTransport::new;
        site.configure(target).write("a.csv", "id\n1\n").sync();
        site.write("a.csv", "id\n2\n").sync();
        site.configure(target, "IngestTimeout=" + TIMEOUT.toSeconds() + "s", "IngestRetryTimeout=0");
    }

    private StagingStore slow(StagingStore real) {
        return Reflection.newProxy(StagingStore.class, (proxy, method, arguments) -> {
            if (method.getName().equals("stage")
                    && site.table.resolve(".longshore-drafts").toFile().exists()
                    && site.table.resolve(".longshore-drafts").toFile().list().length > 0) {
                beforeEachFile.run();
            }
            return method.getName().equals("begin")
                    ? InvocationHandler.invokeDefault(proxy, method, arguments)
                    : Forwarding.call(method, real, arguments);
        });
    }

    @AfterEach
    void stop() {
        ended.countDown();
        server.close();
        service.close();
    }

    @Test
    void aCommitThatTakesLongerThanIngestTimeoutIsWaitedForAndDisturbsNoUploadBesideIt() throws IOException {
        AtomicInteger files = new AtomicInteger();
        byte[] beside = ("id" + "\n4".repeat(500_000)).getBytes(UTF_8);
        Insert.Terms terms = new Insert.Terms(Set.of(), false, false, 0644, Instant.EPOCH, false, Origin.NONE, "");
        Document document = new Document("iceberg:" + site.table + "/b.csv", List.of());

        try (ActionClient other = new ActionClient(new Endpoint("127.0.0.1", port, null, null))) {
            other.send(Map.of("action", "Fetch", "FetchAction", "Insert", "Sync", "true"), TIMEOUT, batch -> {
                batch.documents(List.of(Batch.document(0, document, terms)));
                batch.data(0).write(beside);

                beforeEachFile = () -> {
                    files.incrementAndGet();
                    Uninterruptibles.sleepUninterruptibly(TIMEOUT.dividedBy(4));
                };
                Report report = site.write("a.csv", "id\n3\n").sync();
                assertThat(report.total(Count.UPDATED)).isOne();
                assertThat(report.total(Count.ADOPTED))
                        .as("the answer to a second request")
                        .isZero();
                beforeEachFile = () -> {};

                batch.trailer(Checksum.of(beside));
            });
        }

        assertThat(files).hasValueGreaterThan(6);
        assertThat(site.query("SELECT id, count(*) FROM t GROUP BY id")).containsExactlyInAnyOrder("3|1", "4|500000");
    }

    @Test
    void aTableThatGetsStuckIsAnOutage() throws IOException {
        AtomicInteger files = new AtomicInteger();
        beforeEachFile = () -> {
            Uninterruptibles.sleepUninterruptibly(TIMEOUT.dividedBy(4));
            if (files.incrementAndGet() > 2) {
                Uninterruptibles.awaitUninterruptibly(ended);
            }
        };

        Report report = site.write("a.csv", "id\n3\n").run(false);

        assertThat(report.total(Count.UNAVAILABLE)).isPositive();
        assertThat(site.query("SELECT id FROM t")).containsExactly("2");
    }
}
