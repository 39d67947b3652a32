package org.longshore.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.longshore.plan.SyncOptions;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.wire.Count;

class FeatureRulesTest extends InProcessSync {
    @Test
    void anUnfinishedUploadWaitsToBeRenamed() throws IOException {
        site.write("a.csv.filepart", "half");
        assertThat(site.sync().total(Count.DEFERRED)).isEqualTo(1);
        assertThat(site.why("a.csv.filepart")).contains("UnfinishedWait");
        Files.move(site.in.resolve("a.csv.filepart"), site.in.resolve("a.csv"));
        site.sync();
        assertThat(site.landed()).containsOnlyKeys("a.csv");
    }

    @Test
    void dataAndItsControlFileWaitForEachOther() throws IOException {
        site.configure("ControlFile={name}.done");
        site.write("a", "data");
        site.write("b.done", "");
        assertThat(site.sync().total(Count.DEFERRED)).isEqualTo(2);
        assertThat(site.why("a")).contains("is waiting for its control file");
        site.write("a.done", "");
        site.run(SyncOptions.changed(List.of(LocalFiles.location(site.in.resolve("a.done")))));
        assertThat(site.landed()).containsOnlyKeys("a", "a.done");
    }

    @Test
    void aControlFileLetsInOneContent() throws IOException {
        site.configure("ControlFile={name}.done");
        site.write("a", "yesterday");
        site.write("a.done", "");
        site.sync();
        site.write("a", "half of to");
        site.sync();
        assertThat(site.landed()).containsEntry("a", "yesterday");
        assertThat(site.why("a")).contains("has already let in other content");
        site.write("a", "half of today, and the rest");
        site.write("a.done", "again");
        site.sync();
        assertThat(site.landed()).containsEntry("a", "half of today, and the rest");
    }

    @Test
    void aLargeFileThatIsSentAgainWithNoReceiptUsesUpItsNewControlFile() throws IOException {
        site.configure("ControlFile={name}.done", "IngestRetryTimeout=0");
        site.write("a", "a".repeat(2 << 20));
        site.afterCall = method -> {
            if (method.equals("insert")) {
                throw Failure.unavailable("no answer");
            }
        };
        site.write("a.done", "first");
        site.sync();
        site.write("a.done", "the second");
        Files.delete(site.out.resolve("a"));
        site.sync();

        site.afterCall = method -> {};
        site.write("a", "half");
        site.sync();

        assertThat(site.out.resolve("a")).hasSize(2 << 20);
    }

    @Test
    void dataThatDoesNotMatchItsDigestLandsOnceThatIsCorrected() throws IOException {
        site.configure("ControlFile={stem}.md5", "ControlCheck=MD5", "MaxAttempts=1");
        site.write("a.csv", "data");
        site.write("a.md5", DigestUtils.md5Hex("other"));
        assertThat(site.sync().total(Count.ERRORS)).isEqualTo(2);
        assertThat(site.landed()).isEmpty();
        site.write("a.md5", DigestUtils.md5Hex("data") + "  a.csv\r\n");
        site.sync();
        assertThat(site.landed()).containsOnlyKeys("a.csv", "a.md5");
    }

    @Test
    void aDuplicateLandsOnceItsOriginalHasChanged() throws IOException {
        site.configure("SkipDuplicates=True");
        site.write("a", "same");
        site.sync();
        site.write("b", "same");
        assertThat(site.sync().total(Count.SKIPPED)).isEqualTo(1);
        assertThat(site.why("b")).contains("it is a duplicate of");
        site.write("a", "changed");
        site.sync();
        assertThat(site.landed()).isEqualTo(Map.of("a", "changed", "b", "same"));
    }

    @Test
    void aConsumedFileStillCountsAsAnOriginalButControlFilesNever() throws IOException {
        site.configure("SkipDuplicates=True", "DeleteAfterIngest=True", "ControlFile={name}.done");
        for (String name : List.of("a", "b")) {
            site.write(name, "same");
            site.write(name + ".done", "ok");
            site.sync();
        }
        assertThat(site.landed()).containsOnlyKeys("a", "a.done", "b.done");
    }

    @Test
    void tomorrowsFileDoesNotReplaceTodaysOnlyCopy() throws IOException {
        site.configure("DeleteAfterIngest=True");
        site.write("export", "today");
        site.sync();
        assertThat(TwoFolders.filesIn(site.in)).isEmpty();
        site.write("export", "tomorrow");
        assertThat(site.sync().total(Count.ERRORS)).isEqualTo(1);
        assertThat(site.landed()).isEqualTo(Map.of("export", "today"));
        assertThat(TwoFolders.filesIn(site.in)).isEqualTo(Map.of("export", "tomorrow"));
    }

    @Test
    void whatIsWrittenToAConsumedFileStillLands() throws IOException {
        site.configure("DeleteAfterIngest=True");
        try (OutputStream producer = Files.newOutputStream(site.in.resolve("a"))) {
            producer.write("first".getBytes(UTF_8));
            site.sync();
            producer.write(", second".getBytes(UTF_8));
        }
        site.sync();
        assertThat(site.landed()).isEqualTo(Map.of("a", "first, second"));
    }

    @Test
    void everyHardLinkIsConsumedInOneRun() throws IOException {
        site.configure("DeleteAfterIngest=True", "IngestBatchSize=1");
        site.write("a", "linked");
        Files.createLink(site.in.resolve("b"), site.in.resolve("a"));
        assertThat(site.sync().total(Count.ADDED)).isEqualTo(2);
        assertThat(TwoFolders.filesIn(site.in)).isEmpty();
    }

    @Test
    void aFolderIsMarkedOnlyWhileNothingForItIsMissing() throws IOException {
        site.configure("SuccessMarker=_SUCCESS");
        site.write("x/a", "one");
        site.write("y/a", "one");
        site.sync();
        site.write("x/b", "two");
        site.write("x/c.filepart", "half");
        site.write("y/b", "two");
        site.sync();
        assertThat(site.landed()).containsKeys("x/b", "y/_SUCCESS").doesNotContainKey("x/_SUCCESS");
        Files.delete(site.in.resolve("x/c.filepart"));
        site.sync();
        assertThat(site.landed()).containsKey("x/_SUCCESS");
        assertThat(site.verify(false).total(Count.EXTRA)).isZero();
    }

    @Test
    void aCopyLosesThePermissionsThatItsSourceLoses() throws IOException {
        site.write("a", "one");
        Files.setPosixFilePermissions(site.in.resolve("a"), PosixFilePermissions.fromString("rw-------"));
        site.sync();
        Files.setPosixFilePermissions(site.in.resolve("a"), PosixFilePermissions.fromString("r--------"));
        assertThat(site.sync().total(Count.NARROWED)).isEqualTo(1);
        assertThat(Files.getPosixFilePermissions(site.out.resolve("a")))
                .containsExactly(PosixFilePermission.OWNER_READ);
    }
}
