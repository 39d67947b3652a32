package org.longshore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.longshore.e2e.harness.Await;
import org.longshore.runtime.status.TaskStatus;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import org.longshore.wire.http.ActionClient;
import org.longshore.wire.http.BearerToken;
import org.longshore.wire.http.Endpoint;

/** A serving connector takes an edited config. */
class ReloadTest {
    private static final String LARGE = "x".repeat(2 << 20);

    @AutoClose
    private Served target;

    @AutoClose
    private Served sender;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        target = Served.target(folder.resolve("target"));
        sender = new Served(folder.resolve("sender"));
        sender.write("a/a.txt", "a");
        sender.write("b/b.txt", "b");
    }

    private void configure(String... lines) throws IOException {
        sender.configure(target.asTarget(), String.join("\n", lines));
    }

    @Test
    void anUntouchedTaskKeepsItsRunQueueScheduleAndCounters() throws IOException {
        String a =
                "[A]\nDirectoryPathCSVs=a\nMaxBytesPerSecond=1KB\nEnableScheduledTasks=True\nScheduleRepeatSecs=999\nScheduleCycles=2";
        configure("0=A", a);
        sender.start();
        Await.until("the first run", () -> sender.task("A").lastSuccess().isPresent());
        sender.write("a/large", LARGE);
        String running = sender.queueSync("A");
        String waiting = sender.queueSync("A");
        Await.until("the run", () -> sender.overview().runs().size() == 2);
        TaskStatus before = sender.task("A");

        configure("0=B", "1=A", "// A comment.", a, "[B]", "DirectoryPathCSVs=b");

        assertThat(sender.reload()).isEqualTo("added B; untouched A");
        assertThat(sender.sync("B").total(Count.ADDED)).isOne();
        TaskStatus after = sender.task("A");
        assertThat(after.work().orElseThrow().token()).isEqualTo(running);
        assertThat(sender.overview().runs())
                .filteredOn(run -> run.task().equals("A"))
                .hasSize(2);
        assertThat(after.nextRun()).isPresent().isEqualTo(before.nextRun());
        assertThat(after.sinceStart().landed()).isOne();
        assertThat(sender.statusOf(waiting)).isEqualTo("Queued");
    }

    @Test
    void theRunsOfChangedTasksGoOnUnderTheNewSettings() throws Exception {
        sender.write("a/large-a", LARGE);
        sender.write("b/large-b", LARGE);
        String tasks = "0=A\n1=B\n[A]\nDirectoryPathCSVs=a\n[B]\nDirectoryPathCSVs=b";
        configure("MaxBytesPerSecond=1KB", "DeleteAfterIngest=True", tasks);
        sender.start();
        String queued = sender.queueSync("A");
        CompletableFuture<FetchResult> direct = CompletableFuture.supplyAsync(() -> sender.sync("B"));
        Await.until("both runs", () -> sender.overview().runs().size() == 2);

        configure(tasks);

        assertThat(sender.reload()).isEqualTo("changed A, B");
        direct.get();
        sender.await(queued, "Finished");
        assertThat(target.files("out"))
                .isEqualTo(Map.of("a.txt", "a", "b.txt", "b", "large-a", LARGE, "large-b", LARGE));
        assertThat(sender.folder.resolve("a/large-a")).exists();
    }

    @Test
    void aRemovedTaskStopsWhileAnUntouchedWatchGoesOn() throws IOException {
        String a = "[A]\nDirectoryPathCSVs=a\nWatch=True";
        configure("0=A", "1=B", a, "[B]", "DirectoryPathCSVs=b", "Watch=True");
        sender.start();
        sender.sync("A,B");
        sender.queue("pause");
        String orphan = sender.queueSync("B");

        configure("0=A", a);

        assertThat(sender.reload()).isEqualTo("removed B; untouched A");
        sender.write("b/late-b", "b");
        sender.queue("resume");
        sender.await(orphan, "Error");
        sender.write("a/late-a", "a");
        Await.until("the watched file", () -> Files.exists(target.folder.resolve("out/late-a")));
        assertThat(target.files("out")).containsOnlyKeys("a.txt", "b.txt", "late-a");
    }

    @Test
    void anUploadInFlightEndsWholeWhenItsReceivingTaskIsRemoved() throws Exception {
        target.configure(
                        "[FetchTasks]",
                        "0=Out",
                        "[Out]",
                        "DirectoryPathCSVs=out",
                        "Writable=True",
                        "MaxBytesPerSecond=1MB")
                .reload();
        Files.delete(sender.folder.resolve("a/a.txt"));
        sender.write("a/large", LARGE);
        configure("0=A", "[A]", "DirectoryPathCSVs=a");
        sender.start();
        CompletableFuture<FetchResult> run = CompletableFuture.supplyAsync(() -> sender.run("Synchronize", "A"));
        Await.until(
                "the upload", () -> run.isDone() || target.task("Out").work().isPresent());

        target.configure("[FetchTasks]", "0=Other", "[Other]", "DirectoryPathCSVs=other", "Writable=True")
                .reload();

        assertThat(run.get().total(Count.ADDED)).isOne();
        assertThat(target.files("out")).isEqualTo(Map.of("large", LARGE));
    }

    @Test
    void aBrokenScriptIsRefusedAndTheEarlierOneRunsOn() throws IOException {
        String script = "function handler(config, document) document:setReference('%s') return true end";
        sender.write("s.lua", script.formatted(target.folder.resolve("out/first")));
        configure("0=A", "[A]", "DirectoryPathCSVs=a", "IngestActions=Lua:s.lua");
        sender.start();

        sender.write("s.lua", "function handler(");

        assertThatThrownBy(sender::reload).hasMessageContainingAll("s.lua", "the earlier config runs on");
        assertThat(sender.overview().refusedReload().orElseThrow()).contains("s.lua");
        sender.sync("A");
        sender.write("s.lua", script.formatted(target.folder.resolve("out/second")));
        assertThat(sender.reload()).isEqualTo("changed A");
        assertThat(sender.overview().refusedReload()).isEmpty();
        sender.write("a/new.txt", "new");
        sender.sync("A");
        assertThat(target.files("out")).isEqualTo(Map.of("first", "a", "second", "new"));
    }

    @Test
    void whatCannotChangeIsNamedAndNothingIsApplied() throws IOException {
        target.configure(
                "DatastoreDirectory=elsewhere",
                "InsertThreads=3",
                "[FetchTasks]",
                "0=New",
                "[New]",
                "DirectoryPathCSVs=out");
        Path file = target.folder.resolve("c.cfg");
        Files.writeString(file, Files.readString(file).replace("Port=" + target.port, "Port=1"));

        assertThatThrownBy(target::reload)
                .hasMessageContainingAll("Port=1: this cannot change", "DatastoreDirectory", "InsertThreads");

        assertThat(target.overview().tasks()).extracting(TaskStatus::name).containsExactly("Out");
    }

    @Test
    void aRevokedTokenStopsWorkingOnAnOpenConnection() throws IOException {
        target.write("token", "the-first-token-of-the-test");
        target.configure(
                        "[AuthorizationRoles]",
                        "0=R",
                        "[R]",
                        "StandardRoles=Query",
                        "TokenFile=token",
                        "[FetchTasks]",
                        "0=Out",
                        "[Out]",
                        "DirectoryPathCSVs=out")
                .reload();
        try (ActionClient first = holding("the-first-token-of-the-test");
                ActionClient second = holding("the-second-token-of-the-test")) {
            Map<String, String> request = Map.of("action", "GetStatus");
            first.call(request, Duration.ZERO);

            target.write("token", "the-second-token-of-the-test");
            target.reload();

            assertThatThrownBy(() -> first.call(request, Duration.ZERO)).hasMessageContaining("may not call");
            assertThat(second.call(request, Duration.ZERO).textOf("aciport")).isEqualTo("" + target.port);
        }
    }

    private ActionClient holding(String token) {
        return new ActionClient(new Endpoint("127.0.0.1", target.port, null, new BearerToken(token)));
    }
}
