package org.longshore.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.runtime.status.TroubleWatch;
import org.longshore.wire.xml.XmlWriter;

class NotifyTest extends WithRunningConnector {
    private static final String SECRET = "T0ps3cret";

    private final List<JsonObject> taken = new CopyOnWriteArrayList<>();
    private final List<String> paths = new CopyOnWriteArrayList<>();
    private volatile int answer = 200;
    private volatile CompletableFuture<Boolean> mayAnswer = CompletableFuture.completedFuture(true);
    private HttpServer listener;

    @BeforeEach
    void listen() throws IOException {
        listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            paths.add(exchange.getRequestURI().getPath());
            mayAnswer.join();
            if (answer == 200) {
                taken.add(JsonParser.parseString(body).getAsJsonObject());
            }
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
        });
        listener.start();
    }

    @AfterEach
    void stopListening() {
        mayAnswer.complete(true);
        listener.stop(0);
    }

    @Test
    void anOutageIsOneTroubleHoweverManyRunsItFails() throws IOException {
        start(url());
        connector.write("a", "1");
        connector.takeTargetDown();
        syncOnce();
        syncOnce();
        connector.bringTargetUp();
        new TroubleWatch(connector.service).finish();
        syncOnce();

        assertThat(events()).containsExactly("target_down began", "target_down ended");
        assertThat(taken.get(0).get("text").getAsString()).contains("`T`", "the target is switched off");
    }

    @Test
    void aFilesNameMakesNoMentionOrLink() throws IOException {
        start(url());
        String name = "`<!channel> @here [x](www.example.com) &lt;";
        Path file = connector.write(name, "ours");
        Files.writeString(connector.out.resolve(name), "theirs");
        syncOnce();
        syncOnce();
        Files.delete(file);
        syncOnce();

        assertThat(events()).containsExactly("failing began", "failing ended");
        String text = taken.get(0).get("text").getAsString();
        assertThat(text).contains("channel").doesNotContain("<", "@", "](", "www.", "&");
        assertThat(text.substring(0, text.indexOf("channel")).chars().filter(c -> c == '`'))
                .hasSize(5);
        assertThat(taken.get(1).get("well").getAsBoolean()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {307, 404, 503})
    void noticesThatAreRefusedComeInOrderAfterARestart(int status) throws IOException {
        answer = status;
        start(url());
        connector.takeTargetDown();
        assertThat(syncOnce().orElseThrow()).contains("HTTP " + status).doesNotContain(SECRET);
        connector.bringTargetUp();
        syncOnce();
        assertThat(connector.text("Metrics")).contains("longshore_notices_waiting{task=\"T\"} 2");
        connector.close();

        answer = 200;
        start(url());
        assertThat(syncOnce()).isEmpty();

        assertThat(events()).containsExactly("target_down began", "target_down ended");
        assertThat(paths).containsOnly("/" + SECRET);
    }

    @Test
    void aListenerThatHangsHoldsUpNoFileAndMissesNothing() throws IOException {
        mayAnswer = new CompletableFuture<>();
        start(url(), "EnableScheduledTasks=False", "ExpectCron=* * * * * ?");
        connector.serve();
        new TroubleWatch(connector.service).start();
        RunningConnector.await("the first notice", () -> !paths.isEmpty());

        connector.write("a", "1");
        connector.fetch("Synchronize");
        assertThat(connector.landed()).containsKey("a");

        mayAnswer.complete(true);
        RunningConnector.await("its answer", () -> !taken.isEmpty());
        assertThat(events()).startsWith("late began");
    }

    @Test
    void theUrlIsNeitherShownNorOverridden() throws IOException {
        assertThatThrownBy(() -> start("NotifyUrl=https://127.0.0.1/a b/" + SECRET))
                .hasMessageContaining("NotifyUrl: expected a URL")
                .hasMessageNotContaining(SECRET);
        assertThatThrownBy(() -> start("NotifyUrl: https://127.0.0.1/" + SECRET + "?a=b"))
                .hasMessageContaining("expected Key=Value")
                .hasMessageNotContaining(SECRET);
        start(url());

        for (String action : List.of("Help", "Overview", "GetStatus", "TaskList")) {
            assertThat(XmlWriter.write(connector.data(action))).doesNotContain(SECRET);
        }
        assertThatThrownBy(() -> connector.fetch("Synchronize", url()))
                .hasMessageContaining("cannot set NotifyUrl")
                .hasMessageNotContaining(SECRET);
    }

    /** Does what the command {@code sync} does, and returns its warning. */
    private Optional<String> syncOnce() {
        TroubleWatch watch = new TroubleWatch(connector.service);
        watch.startForCommand();
        connector.fetch("Synchronize");
        return watch.finish();
    }

    private String url() {
        return "NotifyUrl=http://127.0.0.1:" + listener.getAddress().getPort() + "/" + SECRET;
    }

    private List<String> events() {
        return taken.stream()
                .map(notice -> notice.get("trouble").getAsString() + " "
                        + notice.get("event").getAsString())
                .toList();
    }
}
