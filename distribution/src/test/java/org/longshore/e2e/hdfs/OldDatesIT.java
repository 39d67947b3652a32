package org.longshore.e2e.hdfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.hdfs.Stores.assertFails;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.hdfs.Stores.Opened;
import org.longshore.spi.Entry;
import org.longshore.spi.Fault;
import org.longshore.spi.Field;
import org.longshore.spi.Metadata;
import org.longshore.spi.StagingStore;

/** HDFS has no time before 1970. */
class OldDatesIT {
    @AutoClose
    private final Stores stores = new Stores();

    private final HdfsFolder folder = Shared.hdfs().newFolder();

    private static final Instant LANDING = Instant.parse("1969-07-20T20:17:40.250Z");

    @ParameterizedTest
    @CsvSource({"hdfs,''", "webhdfs,''", "hdfs,Compress=gzip"})
    void anEarlierOneComesBack(String scheme, String setting) {
        Opened task = stores.open(Stores.uri(scheme, folder), setting);

        task.put("a", new byte[1], 0444, new Metadata(LANDING, null, List.of()));

        assertThat(task.entry("a").modified()).isEqualTo(LANDING);
        assertThat(task.list()).extracting(Entry::modified).containsExactly(LANDING);
        assertThat(task.store().fields(task.at("a"))).isEmpty();
    }

    @Test
    void anUpdateSetsAndClearsIt() {
        Opened task = stores.open(folder.uri());
        task.put("a", "1");

        ((StagingStore) task.store()).update(task.at("a"), new Metadata(LANDING, LANDING.minusSeconds(1), List.of()));
        assertThat(task.entry("a").modified()).isEqualTo(LANDING);
        assertThat(task.entry("a").accessed()).isEqualTo(LANDING.minusSeconds(1));

        ((StagingStore) task.store()).update(task.at("a"), new Metadata(Instant.EPOCH, null, List.of()));
        assertThat(task.entry("a").modified()).isEqualTo(Instant.EPOCH);
    }

    @Test
    void aFieldCannotTakeItsPlace() {
        Opened task = stores.open(folder.uri());
        Metadata forged = new Metadata(Instant.EPOCH, null, List.of(new Field("longshore.modified", "-1")));

        assertFails(Fault.INVALID, "use another name", () -> task.put("a", new byte[1], 0644, forged));
    }
}
