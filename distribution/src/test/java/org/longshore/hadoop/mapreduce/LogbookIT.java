package org.longshore.hadoop.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.spi.Checksum;

class LogbookIT {
    @Test
    void anAttemptThatIsStillAliveCanAddNothingToWhatWasRead() throws IOException {
        HdfsFolder job = Shared.hdfs().newFolder();
        DistributedFileSystem attempt =
                (DistributedFileSystem) FileSystem.newInstance(URI.create(job.uri()), new Configuration());
        try {
            attempt.mkdirs(job.file("logbooks"));
            Logbook logbook = new Logbook(new JobFolder(attempt, job.file("")), "split.0");
            logbook.publishing("a", Checksum.EMPTY);

            List<List<Logbook.Line>> read = Logbook.readAll(
                    new JobFolder((DistributedFileSystem) Shared.hdfs().client(), job.file("")), "split.");

            assertThat(read.get(0)).extracting(Logbook.Line::reference).containsExactly("a");
            assertThatThrownBy(() -> logbook.publishing("b", Checksum.EMPTY)).isInstanceOf(UncheckedIOException.class);
        } finally {
            attempt.getClient().closeAllFilesBeingWritten(true);
            attempt.close();
        }
    }
}
