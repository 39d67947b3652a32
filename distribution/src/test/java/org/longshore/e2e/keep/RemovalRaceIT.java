package org.longshore.e2e.keep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.longshore.aci.Actions;
import org.longshore.aci.call.Call;
import org.longshore.config.Config;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.filesystem.FileSystemConnector;
import org.longshore.hadoop.HadoopConnector;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.spi.Forwarding;
import org.longshore.spi.Store;
import org.longshore.state.State;

/** A producer acts between a sync's last look at a source and its removal. The sync runs in this process, to be held there. */
class RemovalRaceIT {
    @AutoClose
    private final Site site = new Site();

    private final HdfsFolder landing = Shared.hdfs().newFolder();

    @Test
    void aFileThatIsRenamedOverTheSourceIsNotRemoved() throws IOException {
        Path file = site.write("docs/export.csv", "old");

        syncTwice(
                new FileSystemConnector(),
                "DirectoryPathCSVs=docs",
                () -> Files.move(site.write("next", "new"), file, StandardCopyOption.ATOMIC_MOVE));

        assertThat(landing.texts()).containsOnly(entry("export.csv", "new"));
        assertThat(site.path("docs")).isEmptyDirectory();
    }

    @Test
    void bytesThatAreAppendedToAnHdfsSourceAreNotRemoved() throws IOException {
        HdfsFolder source = Shared.hdfs().newFolder();
        try (OutputStream file = Shared.hdfs().client().create(source.file("log"), (short) 1)) {
            file.write("one,".getBytes(UTF_8));
        }

        syncTwice(new HadoopConnector(), "FileSystemRootUri=" + source.uri(), () -> {
            try (OutputStream more = Shared.hdfs().client().append(source.file("log"))) {
                more.write("two".getBytes(UTF_8));
            }
        });

        assertThat(landing.texts()).containsOnly(entry("log", "one,two"));
        assertThat(Shared.hdfs().client().listStatus(source.file(""))).isEmpty();
    }

    private void syncTwice(org.longshore.spi.Connector real, String root, IORunnable producer) {
        Config config = Config.read(
                site.write("sender.cfg", """
                [FetchTasks]
                0=Docs
                [Docs]
                %s
                EnableIngestion=True
                IngestPort=%s
                TargetUri=%s
                SettleTime=0
                DeleteAfterIngest=True
                """.formatted(root, Shared.hadoop().port(), landing.uri())));
        AtomicBoolean hasActed = new AtomicBoolean();
        UnaryOperator<Object> racing = store -> Reflection.newProxy(Store.class, (proxy, method, arguments) -> {
            if (Set.of("moveAside", "remove").contains(method.getName()) && !hasActed.getAndSet(true)) {
                producer.run();
            }
            return Forwarding.call(method, store, arguments);
        });
        var connector = Reflection.newProxy(org.longshore.spi.Connector.class, (proxy, method, arguments) -> {
            Object result = Forwarding.call(method, real, arguments);
            return method.getName().equals("open") ? racing.apply(result) : result;
        });
        try (Setup setup = Setup.of(connector, config, Setup.declarations(real, List.of()), List.of());
                Service service =
                        new Service(setup, State.tryOpen(site.path("state")).orElseThrow())) {
            for (int run = 0; run < 2; run++) {
                new Actions(service)
                        .actionPort()
                        .dispatch(Call.of(Map.of("action", "Fetch", "FetchAction", "Synchronize", "Sync", "true")));
            }
        }
        assertThat(hasActed).isTrue();
    }
}
