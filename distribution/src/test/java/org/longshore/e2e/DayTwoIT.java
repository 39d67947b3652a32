package org.longshore.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Outcome;

/** History, late files and notices, through the commands. */
class DayTwoIT {
    @AutoClose
    private final Site site = new Site();

    private final Path drop = site.folder("drop");
    private final HdfsFolder landing = Shared.hdfs().newFolder();

    @Test
    @Tag("full")
    void historyIsTheSameBesideAServingConnectorAndOutlivesTheEvents() throws IOException {
        Path scripts = Launcher.home().resolve("lua-scripts");
        Connector sender = site.filesystem(
                drop,
                Shared.hadoop(),
                "Lua:" + scripts.resolve("hdfs-reference.lua") + ",Lua:" + scripts.resolve("date-from-name.lua"),
                "TargetUri=" + landing.uri(),
                "EnableScheduledTasks=False",
                "[Connector]",
                "HistoryRetention=1ms");
        Path orders = site.write("drop/orders_20260301.csv", "123456789");
        site.write("drop/stock-2026-03-02T0400.csv", "1");
        sender.sync();
        Files.delete(orders);
        sender.sync("--allow-deletes");

        String csv = assertSucceeds(sender.run("history", "orders_*", "--since", "-1d", "--csv"))
                .stdout();
        String file = orders + "," + landing.uri() + "/dt=2026-03-01/orders_20260301.csv,9,e3069283:9,";
        assertThat(csv.lines().skip(1).map(line -> line.substring(line.indexOf(','))))
                .containsExactly(",Docs,landed," + file, ",Docs,deleted," + file);

        sender.serve();
        assertThat(sender.run("history", "orders_*", "--since", "-1d", "--csv").stdout())
                .isEqualTo(csv);
        assertThat(JsonParser.parseString(sender.run("history", "--json").stdout())
                        .getAsJsonArray())
                .hasSize(3);
        assertThat(assertSucceeds(sender.run("history", "--on", "2020-01-01")).stdout())
                .isEmpty();
    }

    @Test
    @Tag("full")
    void aLateFileIsHeardOfOnceByCommandsAndByAServingConnector() throws IOException {
        List<String> heard = new CopyOnWriteArrayList<>();
        HttpServer listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.createContext("/", exchange -> {
            heard.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        listener.start();
        try {
            Connector sender = site.filesystem(
                    drop,
                    Shared.hadoop(),
                    landing,
                    "ExpectCron=*/4 * * * * ?",
                    "ExpectMatch=orders_*",
                    "Watch=True",
                    "NotifyUrl=http://127.0.0.1:" + listener.getAddress().getPort() + "/hook");
            Await.until("the warning", () -> sender.run("sync").stderr().contains("Docs is late"));
            assertThat(sender.run("sync").exitCode()).isEqualTo(1);
            Outcome status = sender.run("status");
            assertThat(status.exitCode()).isEqualTo(1);
            assertThat(status.stdout()).contains("Docs: late", "orders_*");
            assertThat(heard).singleElement().asString().contains("\"began\"", "\"late\"");

            sender.serve();
            site.write("drop/orders_1.csv", "1");
            Await.until("the second notice", () -> heard.size() > 1);
            assertThat(heard.get(1)).contains("\"ended\"", "\"late\"");
        } finally {
            listener.stop(0);
        }
    }
}
