package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.FilterInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.longshore.plan.SyncOptions;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Report;

class SenderRulesTest extends InProcessSync {
    @Test
    void aTouchSendsNothing() throws IOException {
        site.write("a", "one");
        site.sync();
        Files.setLastModifiedTime(site.in.resolve("a"), FileTime.fromMillis(1000));
        site.beforeCall = method -> assertThat(method).isNotEqualTo("insert");
        assertThat(site.sync().total(Count.UNCHANGED)).isEqualTo(1);
    }

    @Test
    void aLargeFileIsStreamedAndReplaced() throws IOException {
        site.write("big", "a".repeat(3 << 20));
        site.sync();
        site.write("big", "b".repeat(3 << 20));
        assertThat(site.sync().total(Count.UPDATED)).isEqualTo(1);
        assertThat(site.out.resolve("big")).hasSameBinaryContentAs(site.in.resolve("big"));
    }

    @Test
    void oneCallAsksWhichOfABatchOfLargeFilesAreThereAlready() throws IOException {
        for (String name : List.of("a", "b", "c")) {
            site.write(name, name.repeat((1 << 20) + 1));
        }
        Files.copy(site.in.resolve("b"), site.out.resolve("b"));
        List<String> calls = new CopyOnWriteArrayList<>();
        site.beforeCall = calls::add;

        Report report = site.sync();

        assertThat(calls).containsOnlyOnce("stat");
        assertThat(report.total(Count.ADOPTED)).isEqualTo(1);
        assertThat(site.landed()).isEqualTo(TwoFolders.filesIn(site.in));
    }

    @Test
    void aLargeFileThatGrowsWhileItIsSentIsDeferred() throws IOException {
        site.write("big", "a".repeat(3 << 20));
        site.beforeCall = method -> {
            if (method.equals("insert")) {
                Uncheck.run(() -> site.write("big", "a".repeat(4 << 20)));
            }
        };
        Report report = site.sync();
        assertThat(report.total(Count.DEFERRED)).isEqualTo(1);
        assertThat(report.total(Count.ERRORS)).isZero();
        assertThat(site.landed()).isEmpty();
    }

    @Test
    void anArchiveKeepsWhatLeavesAndFollowsARename() throws IOException {
        site.write("leaves", "one");
        site.write("old", "two");
        site.sync();
        Files.delete(site.in.resolve("leaves"));
        Files.move(site.in.resolve("old"), site.in.resolve("new"));
        Report report = site.sync();
        assertThat(site.landed()).isEqualTo(Map.of("leaves", "one", "new", "two"));
        assertThat(report.total(Count.ARCHIVED)).isEqualTo(1);
        assertThat(report.total(Count.RENAMED)).isEqualTo(1);
        assertThat(site.verify(false).total(Count.VERIFIED)).isEqualTo(2);
    }

    @Test
    void aMirrorHoldsTheDeletesOfASwappedFolderUntilTheyAreAllowed() throws IOException {
        site.configure("IngestEnableDeletes=True");
        site.write("stays", "one");
        site.write("share/a", "two");
        site.sync();
        Files.move(site.in.resolve("share"), site.in.resolveSibling("unmounted"));
        Files.createDirectory(site.in.resolve("share"));

        assertThat(site.sync().total(Count.HELD)).isEqualTo(1);
        assertThat(site.why("share/a")).contains("the guard holds the delete");
        assertThat(site.landed()).containsKey("share/a");

        site.run(new SyncOptions(false, true, Instant.MAX, false, List.of(), false, List.of()));
        assertThat(site.landed()).containsOnlyKeys("stays");
    }

    @Test
    void whatAnotherProgramWroteIsNeitherReplacedNorDeleted() throws IOException {
        site.configure("IngestEnableDeletes=True");
        site.write("stays", "ours");
        site.write("a", "ours");
        site.write("b", "ours");
        site.sync();
        Files.writeString(site.out.resolve("a"), "theirs");
        Files.writeString(site.out.resolve("b"), "theirs");
        site.write("a", "edited");
        Files.delete(site.in.resolve("b"));
        assertThat(site.sync().total(Count.ERRORS)).isEqualTo(2);
        assertThat(site.landed()).containsEntry("a", "theirs").containsEntry("b", "theirs");
    }

    @Test
    void aFolderTakesAFilesPlaceInOneRun() throws IOException {
        site.write("a", "file");
        site.sync();
        Files.delete(site.in.resolve("a"));
        site.write("a/b", "inside");
        assertThat(site.sync().total(Count.ERRORS)).isZero();
        assertThat(site.landed()).isEqualTo(Map.of("a/b", "inside"));
    }

    @Test
    void anEmptiedTargetIsNoticedAndFilledAgain() throws IOException {
        site.write("a", "one");
        site.sync();
        FileUtils.cleanDirectory(site.out.toFile());
        site.sync();
        assertThat(site.landed()).isEqualTo(Map.of("a", "one"));
    }

    @Test
    void repairSendsWhatVerifyMisses() throws IOException {
        site.write("a", "one");
        site.sync();
        Files.writeString(site.out.resolve("a"), "damaged");
        assertThat(site.verify(true).total(Count.ALTERED)).isEqualTo(1);
        site.sync();
        assertThat(site.landed()).isEqualTo(Map.of("a", "one"));
    }

    @Test
    void anOutageIsWaitedOutWithGrowingPauses() throws IOException {
        site.write("a", "one");
        failInserts(7);
        assertThat(site.sync().total(Count.ERRORS)).isZero();
        assertThat(site.waits)
                .extracting(Duration::toMillis)
                .containsExactly(100L, 200L, 400L, 800L, 1600L, 3000L, 3000L);
        assertThat(site.landed()).containsKey("a");
    }

    @Test
    void aSlowRateMakesSmallBatchesSoThatReceiptsKeepComing() throws IOException {
        site.configure("MaxBytesPerSecond=1000", "IngestThreads=1");
        for (int i = 0; i < 4; i++) {
            site.write("file-" + i, "a".repeat(1000));
        }
        List<String> calls = new CopyOnWriteArrayList<>();
        site.beforeCall = calls::add;
        site.sync();
        assertThat(calls).filteredOn("insert"::equals).hasSize(2);
    }

    @Test
    void anOutageThatOutlastsTheTimeoutParksNoFile() throws IOException {
        site.configure("IngestRetryTimeout=1m", "MaxAttempts=1");
        site.write("a", "one");
        failInserts(Integer.MAX_VALUE);
        assertThat(site.sync().total(Count.UNAVAILABLE)).isEqualTo(1);
        failInserts(0);
        assertThat(site.sync().total(Count.ADDED)).isEqualTo(1);
    }

    @Test
    void eachTryOfAnOutageReadsAFileIntoTheSameMemory() throws IOException {
        site.configure("IngestRetryTimeout=1m");
        site.write("a", "a".repeat(100_000));
        List<List<Object>> rooms = new CopyOnWriteArrayList<>();
        site.reading = (name, bytes) -> new FilterInputStream(bytes) {
            @Override
            public int read(byte[] buffer, int offset, int length) {
                rooms.add(List.of(buffer, offset));
                throw Failure.unavailable("no answer");
            }
        };

        assertThat(site.sync().total(Count.UNAVAILABLE)).isEqualTo(1);
        assertThat(rooms).hasSizeGreaterThan(10);
        assertThat(Set.copyOf(rooms)).hasSize(1);
    }

    @Test
    void aRunSaysThatOneFileWaitsWhileOthersLand() throws IOException {
        site.configure("IngestBatchSize=1");
        site.write("stuck", "one");
        site.write("other", "two");
        AtomicBoolean hasWaited = new AtomicBoolean();
        List<String> activities = new CopyOnWriteArrayList<>();
        site.reading = (name, bytes) -> {
            if (name.equals("other")) {
                RunningConnector.await("the first file to wait", hasWaited::get);
            } else if (!hasWaited.get()) {
                IOUtils.closeQuietly(bytes);
                throw Failure.unavailable("no answer");
            }
            return bytes;
        };
        site.whileWaiting = () -> {
            hasWaited.set(true);
            RunningConnector.await("the other file to land", () -> site.latestReport.total(Count.ADDED) == 1);
            // The end of that batch comes just after its count, and cannot be seen from here.
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
            activities.add(site.latestReport.activity());
        };

        Report report = site.sync();
        assertThat(activities).containsExactly("Waiting: no answer");
        assertThat(report.total(Count.ADDED)).isEqualTo(2);
        assertThat(report.activity()).isEmpty();
    }

    private void failInserts(int times) {
        AtomicInteger left = new AtomicInteger(times);
        site.beforeCall = method -> {
            if (method.equals("insert") && left.getAndDecrement() > 0) {
                throw Failure.unavailable("no answer");
            }
        };
    }

    @Test
    void aDryRunCountsAsTheRunDoesAndChangesNothing() throws IOException {
        site.configure(
                "DeleteAfterIngest=True", "SuccessMarker=_SUCCESS", "SkipDuplicates=True", "OnFinishCommand=touch,ran");
        site.write("a", "a".repeat(2 << 20));
        site.write("b", "a".repeat(2 << 20));
        site.write("c", "other");

        Report planned = site.dryRun();

        assertThat(site.out).isEmptyDirectory();
        assertThat(TwoFolders.filesIn(site.in)).hasSize(3);
        assertThat(site.in.resolveSibling("ran")).doesNotExist();
        assertThat(planned.result().notes())
                .extracting(FetchResult.Note::text)
                .containsExactly("would run OnFinishCommand");
        assertThat(planned.countsOf("T")).isEqualTo(site.sync().countsOf("T"));
        assertThat(site.in.resolveSibling("ran")).exists();
    }

    @Test
    void aFileThatLeavesWithNoReceiptIsNotRecordedWhileItsCopyCannotBeRead() throws IOException {
        site.configure("IngestRetryTimeout=1s");
        site.write("a", "old");
        site.sync();
        site.write("a", "newer");
        site.afterCall = method -> {
            if (method.equals("insert")) {
                throw Failure.unavailable("timed out");
            }
        };
        site.sync();
        site.afterCall = method -> {};
        Files.delete(site.in.resolve("a"));

        site.statFailure = new Failure(Fault.FAILED, "a read error");
        assertThat(site.sync().total(Count.ARCHIVED)).isZero();
        assertThat(site.failures()).singleElement().asString().contains("a read error");

        site.statFailure = null;
        assertThat(site.sync().total(Count.ARCHIVED)).isEqualTo(1);
        assertThat(site.failures()).isEmpty();
        assertThat(site.restore(null)).isEqualTo(Map.of("a", "newer"));
    }
}
