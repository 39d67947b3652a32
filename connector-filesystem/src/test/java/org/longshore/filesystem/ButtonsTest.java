package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.filesystem.RunningConnector.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.runtime.status.TaskStatus;
import org.longshore.runtime.status.Trouble;
import org.longshore.spi.Failure;
import org.longshore.wire.Count;

/** Retry, Allow and Stop act on what was listed, and on nothing else. */
class ButtonsTest extends WithRunningConnector {
    private static final String MIRROR = "IngestEnableDeletes=True";

    @Test
    void retryMakesTheDeletesThatFailedAndNoOthers() throws IOException {
        start(MIRROR);
        land("file-", 4);
        failToDelete("file-0", "file-1");
        Files.delete(connector.in.resolve("file-2"));
        connector.write("new", "1");
        assertThat(connector.data("Failed").all("tasks", "failed")).hasSize(2);

        connector.fetch("Retry", "Path=" + connector.in.resolve("file-0"));
        assertThat(connector.landed()).containsOnlyKeys("file-1", "file-2", "file-3");
        assertThat(connector.status().undone().failed()).isEqualTo(1);

        assertThat(connector.fetch("Retry").total(Count.DELETED)).isEqualTo(1);
        assertThat(connector.landed()).containsOnlyKeys("file-2", "file-3");
        assertThat(connector.status().troubles()).isEmpty();
    }

    @Test
    void retryKeepsTheCopyOfAFileThatHasComeBack() throws IOException {
        start(MIRROR);
        land("file-", 2);
        failToDelete("file-0");
        connector.write("file-0", "text");

        connector.fetch("Retry");

        assertThat(connector.landed()).containsOnlyKeys("file-0", "file-1");
        assertThat(connector.status().troubles()).isEmpty();
    }

    @Test
    void retryLeavesAloneWhatFailedAfterTheReviewAndWhatIsInAMissingRoot() throws IOException {
        start(MIRROR);
        land("file-", 2);
        failToDelete("file-0");
        long failedAt = connector.status().lastFailed().orElseThrow().toEpochMilli();

        connector.fetch("Retry", "Reviewed=" + (failedAt - 1));
        Files.move(connector.in, connector.in.resolveSibling("unmounted"));
        assertThat(connector.fetch("Retry").total(Count.UNAVAILABLE)).isEqualTo(1);

        assertThat(connector.landed()).containsOnlyKeys("file-0", "file-1");
        assertThat(connector.status().undone().failed()).isEqualTo(1);
    }

    @Test
    void retryClearsAConflictWhoseSourceHasLeftAndCountsAsASuccess() throws IOException {
        start();
        Path file = connector.write("a", "ours");
        Files.writeString(connector.out.resolve("a"), "theirs");
        connector.fetch("Synchronize");
        Files.delete(file);

        assertThat(connector.fetch("Retry", "Path=" + file).total(Count.ERRORS)).isZero();

        assertThat(connector.data("Failed").all("tasks", "failed")).isEmpty();
        assertThat(connector.status().troubles()).isEmpty();
        assertThat(connector.status().lastSuccess()).isPresent();
        assertThat(connector.landed()).containsEntry("a", "theirs");
    }

    @ParameterizedTest
    @ValueSource(strings = {"good", "upload.part"})
    void retryBringsASuccessMarkerUnlessAnotherFileIsStillWaiting(String other) throws IOException {
        start("SuccessMarker=_SUCCESS");
        connector.write("day/" + other, "1");
        connector.write("day/clash", "ours");
        Path theirs = Files.writeString(
                Files.createDirectory(connector.out.resolve("day")).resolve("clash"), "theirs");
        connector.fetch("Synchronize");
        assertThat(connector.landed()).doesNotContainKey("day/_SUCCESS");
        Files.delete(theirs);

        connector.fetch("Retry");

        assertThat(connector.landed()).containsKey("day/clash");
        assertThat(connector.landed().containsKey("day/_SUCCESS")).isEqualTo(other.equals("good"));
    }

    @Test
    void allowingDeletesNoFileThatWasNotShownEvenIfTheGuardWouldLetItPass() throws IOException {
        start(MIRROR);
        land("kept-", 5);
        land("old/", 22);
        Path away = Files.move(connector.in.resolve("old"), connector.in.resolveSibling("away"));
        connector.fetch("Synchronize");
        String reviewed =
                "Reviewed=" + connector.status().lastHeld().orElseThrow().toEpochMilli();
        Files.move(away, connector.in.resolve("old"));
        Files.delete(connector.in.resolve("kept-0"));

        assertThat(connector.fetch("Synchronize", "AllowDeletes=true", reviewed).total(Count.DELETED))
                .isZero();

        assertThat(connector.landed()).hasSize(27);
        assertThat(connector.fetch("Synchronize").total(Count.DELETED))
                .as("by the next sync")
                .isEqualTo(1);
    }

    @Test
    void deletesOfAMissingRootCannotBeAllowed() throws IOException {
        start(MIRROR);
        land("file-", 3);
        Files.move(connector.in, connector.in.resolveSibling("unmounted"));
        connector.fetch("Synchronize");

        assertThat(connector.status().undone())
                .extracting(TaskStatus.Undone::held, TaskStatus.Undone::allowable)
                .containsExactly(3L, 0L);
    }

    @Test
    void stopEndsAWatchRunAndCancelsTheQueuedOnes() throws IOException {
        start("Watch=True", "EnableScheduledTasks=False");
        connector.write("a", "1");
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        connector.beforeCall = method -> stopped.join();
        connector.serve();
        await("the watch run", () -> connector.service.jobs().turnOf("T").isPresent());
        connector.call("Fetch", "FetchAction=Synchronize");
        connector.call("Fetch", "FetchAction=Synchronize");

        connector.call("StopRuns", "ConfigSection=T");
        stopped.complete(true);

        await("the runs to end", () -> connector.status().phase() == TaskStatus.Phase.UNFINISHED);
        connector.write("b", "2");
        await("the watch to go on", () -> Files.exists(connector.out.resolve("b")));
        assertThat(connector.landed()).containsOnlyKeys("b");
        assertThat(connector.status().has(Trouble.Kind.UNFINISHED)).isTrue();
    }

    private void land(String prefix, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            connector.write(prefix + i, "text");
        }
        connector.fetch("Synchronize");
    }

    private void failToDelete(String... names) throws IOException {
        for (String name : names) {
            Files.delete(connector.in.resolve(name));
        }
        connector.beforeCall = method -> {
            if (method.equals("delete")) {
                throw Failure.denied("not today");
            }
        };
        assertThat(connector.fetch("Synchronize").total(Count.ERRORS)).isEqualTo(names.length);
        connector.bringTargetUp();
    }
}
