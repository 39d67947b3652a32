package org.longshore.filesystem;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.ledger.History;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.LocalFiles;
import org.longshore.wire.Count;
import org.longshore.wire.KeptSizes;
import org.longshore.wire.Report;
import org.slf4j.LoggerFactory;

/** Files in parts, which here have 100 bytes each. */
class LargeFilesTest extends InProcessSync {
    private static final String TEXT =
            IntStream.range(1000, 1250).mapToObj(Integer::toString).collect(Collectors.joining());
    private static final String OTHER = TEXT.replace('1', 'x');

    private final List<Long> sent = new CopyOnWriteArrayList<>();

    @BeforeEach
    void inSmallParts() throws IOException {
        configure();
        site.write("big", TEXT);
        site.beforePart = sent::add;
    }

    private void configure(String... more) {
        site.configure("PartSize=100", "IngestRetryTimeout=10s", String.join("\n", more));
    }

    /** Runs a sync whose target is out of reach from the last part on. */
    private void cutAtNineTenths() {
        site.beforePart = offset -> {
            if (offset == 900) {
                throw Failure.unavailable("the connection was lost");
            }
        };
        assertThat(site.sync().total(Count.ERRORS)).isEqualTo(1);
        site.beforePart = sent::add;
    }

    private void cutOnceAt(long at) {
        AtomicBoolean wasCut = new AtomicBoolean();
        site.beforePart = offset -> {
            if (offset == at && !wasCut.getAndSet(true)) {
                throw Failure.unavailable("the connection was lost");
            }
        };
    }

    private List<Path> parts() throws IOException {
        try (Stream<Path> files = Files.list(site.out)) {
            return files.filter(file -> file.toString().endsWith(".tmp")).toList();
        }
    }

    private void assertLands(String text) throws IOException {
        assertThat(site.sync().total(Count.ERRORS)).isZero();
        assertThat(site.landed()).containsExactly(Map.entry("big", text));
        assertThat(parts()).isEmpty();
    }

    @Test
    void itGoesOnAfterBothSidesHaveEndedAndWaitsHiddenAndPrivate() throws IOException {
        LocalFiles.narrow(site.in.resolve("big"), 0600);
        cutAtNineTenths();
        site.restartTarget();

        assertThat(site.landed()).isEmpty();
        assertThat(parts()).singleElement().satisfies(part -> {
            assertThat(part.getFileName().toString()).startsWith(".longshore-");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(part)))
                    .isEqualTo("rw-------");
        });
        assertLands(TEXT);
        assertThat(sent).containsExactly(900L);
    }

    @Test
    void aRunCountsOnlyTheBytesThatItSentAndItsProgressAllOfThem() {
        cutAtNineTenths();

        Report report = site.sync();
        assertThat(report.total(Count.BYTES)).isEqualTo(100);
        assertThat(report.progress().bytes()).isEqualTo(1000);
    }

    @Test
    void theTargetCountsThePartsThatWait() throws IOException {
        cutAtNineTenths();
        site.restartTarget();

        assertThat(site.kept("").parts()).isEqualTo(new KeptSizes.Size(1, 900));
        assertThat(site.kept("another sender").parts()).isEqualTo(new KeptSizes.Size(0, 0));

        List<KeptSizes> afterLanding = new ArrayList<>();
        site.afterCall = method -> {
            if (method.equals("insert")) {
                afterLanding.add(site.kept(""));
            }
        };
        assertLands(TEXT);
        assertThat(afterLanding).containsExactly(KeptSizes.NONE);
    }

    @Test
    void theTargetCountsAFileThatHasAllItsPartsAndHasNotLanded() throws IOException {
        site.sync();
        site.write("big", OTHER);
        site.beforeCall = method -> {
            if (method.equals("insert")) {
                throw Failure.unavailable("the connection was lost");
            }
        };
        site.sync();

        assertThat(site.kept("").parts()).isEqualTo(new KeptSizes.Size(1, 1000));
    }

    @Test
    void aFileThatAReaderTakesAwayAsSoonAsItHasLandedIsNotUnfinished() {
        List<KeptSizes> kept = new ArrayList<>();
        site.afterCall = method -> {
            if (method.equals("insert")) {
                Uncheck.run(() -> Files.delete(site.out.resolve("big")));
                kept.add(site.kept(""));
            }
        };
        site.sync();

        assertThat(kept).containsExactly(KeptSizes.NONE);
    }

    @Test
    void aRunThatSendsAgainNoLongerSaysThatItWaits() {
        Set<Long> cut = new HashSet<>();
        List<String> activities = new CopyOnWriteArrayList<>();
        site.whileWaiting = () -> activities.add(site.latestReport.activity());
        site.beforePart = offset -> {
            if (offset == 300 && cut.add(offset)) {
                throw Failure.unavailable("the connection was lost");
            }
            site.waits.add(Duration.ofSeconds(1));
            activities.add(site.latestReport.activity());
        };

        assertThat(site.sync().total(Count.ERRORS)).isZero();
        assertThat(activities).contains("Waiting: the connection was lost").endsWith("");
    }

    @Test
    void theLogSaysWhereAFileGoesOnAndWhenTheWaitIsOver() {
        cutOnceAt(300);
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        Logger ours = (Logger) LoggerFactory.getLogger("org.longshore");
        Level level = ours.getLevel();
        ours.setLevel(Level.INFO);
        ours.addAppender(log);
        try {
            site.sync();
        } finally {
            ours.detachAppender(log);
            ours.setLevel(level);
        }

        assertThat(log.list.stream().map(ILoggingEvent::getFormattedMessage).collect(Collectors.joining("\n")))
                .containsSubsequence(
                        "the connection was lost; trying again",
                        "big goes on after 300 of 1000 bytes",
                        "the wait is over");
    }

    @Test
    void theTriesOfAnOutageAddNoEvents() {
        cutAtNineTenths();

        assertThat(site.waits).hasSizeGreaterThan(2);
        assertThat(site.explain("big").events())
                .filteredOn(event -> event.kind() == History.Kind.SEEN)
                .hasSize(1);
    }

    @Test
    void whatAnEarlierTryOfTheSameRunSentIsCounted() {
        cutOnceAt(900);

        assertThat(site.sync().total(Count.BYTES)).isEqualTo(1000);
    }

    @Test
    void aFileThatIsRenamedBetweenTwoRunsStartsAfresh() throws IOException {
        cutAtNineTenths();
        Files.move(site.in.resolve("big"), site.in.resolve("large"));

        assertThat(site.sync().total(Count.BYTES)).isEqualTo(1000);
        assertThat(sent).hasSize(10);
    }

    @Test
    void aRunDoesNotGiveUpWhileEachTryGetsFurther() throws IOException {
        Set<Long> cut = new HashSet<>();
        site.beforePart = offset -> {
            if (cut.add(offset)) {
                site.waits.add(Duration.ofSeconds(4));
                throw Failure.unavailable("the connection was lost");
            }
            sent.add(offset);
        };

        assertLands(TEXT);
        assertThat(sent).hasSize(10).doesNotHaveDuplicates();
    }

    @Test
    void aSourceThatHasChangedStartsAfresh() throws IOException {
        cutAtNineTenths();
        FileTime time = Files.getLastModifiedTime(site.in.resolve("big"));
        site.write("big", OTHER);
        Files.setLastModifiedTime(site.in.resolve("big"), time);

        assertLands(OTHER);
        assertThat(sent).hasSize(10);
    }

    @Test
    void aChangeThatMovesNoTimeIsSeenAllTheSame() throws IOException {
        try (FileChannel file =
                FileChannel.open(site.in.resolve("big"), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            // Only the first write to a mapped page moves the file's times.
            ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 1).put(0, (byte) 'a');
            cutAtNineTenths();
            mapped.put(0, (byte) 'b');
        }

        assertLands("b" + TEXT.substring(1));
    }

    @Test
    void aSourceThatChangesWhileItIsSentIsDeferredAndItsPartsGo() throws IOException {
        site.beforePart = offset -> Uncheck.run(() -> site.write("big", offset == 0 ? OTHER + "!" : TEXT));

        assertThat(site.sync().total(Count.DEFERRED)).isEqualTo(1);
        assertThat(site.landed()).isEmpty();
        assertThat(parts()).isEmpty();
    }

    @Test
    void partsThatWereDamagedMeanwhileAreNotUsed() throws IOException {
        cutAtNineTenths();
        Files.writeString(parts().get(0), "?", StandardOpenOption.WRITE);

        assertLands(TEXT);
        assertThat(sent).hasSize(11);
        assertThat(site.latestReport.result().notes())
                .extracting(note -> note.text().replaceFirst(".*/", ""))
                .containsExactly("big goes on after 900 of 1000 bytes", "big starts afresh after all");
    }

    @Test
    void aFileThatLeavesOnItsWayIsNotSaidToBeStillWritten() {
        site.beforePart = offset -> {
            if (offset == 300) {
                Uncheck.run(() -> Files.delete(site.in.resolve("big")));
            }
        };

        assertThat(site.sync().total(Count.DEFERRED)).isEqualTo(1);
        assertThat(site.explain("big").events())
                .last()
                .extracting(History.Event::detail)
                .isEqualTo("it vanished during the run");
    }

    @Test
    void partsThatAPowerCutHasShortenedAreSentFromThere() throws IOException {
        cutAtNineTenths();
        Files.writeString(parts().get(0), TEXT.substring(0, 750));

        assertLands(TEXT);
        assertThat(sent).containsExactly(700L, 800L, 900L);
    }

    @Test
    void thePartsOfASourceThatHasLeftGoWithTheNextRun() throws IOException {
        cutAtNineTenths();
        Files.delete(site.in.resolve("big"));

        site.dryRun();
        assertThat(parts()).hasSize(1);
        site.sync();
        assertThat(parts()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thePartsWaitForAShareThatIsNotMounted(boolean leavesAMountPoint) throws IOException {
        cutAtNineTenths();
        Path away = Files.move(site.in, site.in.resolveSibling("away"));
        if (leavesAMountPoint) {
            Files.createDirectory(site.in);
        }
        site.sync();
        Files.deleteIfExists(site.in);
        Files.move(away, site.in);

        assertLands(TEXT);
        assertThat(sent).containsExactly(900L);
    }

    @ParameterizedTest
    @CsvSource({"DENIED, 0", "FAILED, 1"})
    void aSourceThatCannotBeLookedAtKeepsNoOtherFilesParts(Fault fault, int waiting) throws IOException {
        cutAtNineTenths();
        site.write("other", OTHER);
        site.beforeLook = name -> {
            if (name.equals("big")) {
                throw new Failure(fault, "no way");
            }
        };
        site.sync();

        assertThat(site.landed()).containsOnlyKeys("other");
        assertThat(site.unfinishedAtTarget()).isEqualTo(waiting);
        assertThat(parts()).hasSize(waiting);
    }

    @Test
    void theFilesOfARunCostTheirFolderOneSweep() throws IOException {
        for (int i = 0; i < 5; i++) {
            site.write("big-" + i, TEXT);
        }
        site.beforeCall = method -> {
            if (method.equals("discardParts")) {
                site.sweeps.clear();
            }
        };
        site.sync();

        assertThat(site.unfinishedAtTarget()).isZero();
        assertThat(site.sweeps).containsExactly("out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"T", "Renamed"})
    void thePartsOfASenderThatStaysAwayGoAfterPartRetention(String taskByThen) throws IOException {
        cutAtNineTenths();

        site.waits.add(Duration.ofDays(6));
        site.restartTargetAs(taskByThen);
        assertThat(parts()).hasSize(1);
        site.waits.add(Duration.ofDays(2));
        site.restartTargetAs(taskByThen);
        assertThat(parts()).isEmpty();
    }

    @Test
    void aFileThatIsOnItsWayNeverExpires() throws IOException {
        site.restartTarget("PartRetention=0");
        site.beforePart = offset -> {
            sent.add(offset);
            site.waits.add(Duration.ofHours(1));
            site.sweepTarget();
        };

        assertLands(TEXT);
        assertThat(sent).hasSize(10);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReceiptThatIsLostCostsNoPart(boolean takesSource) throws IOException {
        site.write("big", "old");
        site.sync();
        configure("DeleteAfterIngest=" + takesSource);
        site.write("big", TEXT);
        site.afterCall = method -> {
            if (method.equals("insert")) {
                site.afterCall = any -> {};
                throw Failure.unavailable("the answer was lost");
            }
        };

        assertLands(TEXT);
        assertThat(sent).hasSize(10);
        assertThat(Files.exists(site.in.resolve("big"))).isNotEqualTo(takesSource);
    }

    @Test
    void aFileThatHasOnlyGrownLeavesNoVersionAndAnyOtherDoes() throws IOException {
        site.write("big", TEXT.substring(0, 450));
        site.sync();
        site.write("big", TEXT);
        cutAtNineTenths();
        assertLands(TEXT);
        assertThat(site.out.resolve(".longshore-versions")).doesNotExist();

        site.write("big", OTHER);
        assertLands(OTHER);
        assertThat(site.out.resolve(".longshore-versions")).isNotEmptyDirectory();
    }

    @Test
    void aConflictLeavesNoParts() throws IOException {
        Files.writeString(site.out.resolve("big"), "another program's");

        assertThat(site.sync().total(Count.ERRORS)).isEqualTo(1);
        assertThat(site.failures()).singleElement().asString().contains("holds other content");
        assertThat(parts()).isEmpty();
    }

    @Test
    void aTargetThatKnowsNoPartsGetsTheFileInOnePiece() throws IOException {
        site.beforeCall = method -> {
            if (method.endsWith("Parts")) {
                throw Failure.invalid("the action is not supported");
            }
        };

        assertLands(TEXT);
    }

    @Test
    void aFileOfEightPartsGoesInOnePiece() throws IOException {
        site.write("big", TEXT.substring(0, 800));

        assertLands(TEXT.substring(0, 800));
        assertThat(sent).isEmpty();
    }

    @Test
    void aFileThatIsSentByItsPathLandsInParts() throws IOException {
        configure("IngestTransfer=Path");
        site.restartTarget("PartSize=100", "InsertSourceDirectories=in");

        List<Long> remembered = new ArrayList<>();
        site.afterCall = method -> {
            if (method.equals("insert")) {
                site.afterCall = any -> {};
                remembered.add(site.unfinishedAtTarget());
            }
        };
        assertLands(TEXT);
        assertThat(remembered).containsExactly(1L);
        assertThat(site.unfinishedAtTarget()).isZero();
    }
}
