package org.longshore.iceberg;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.longshore.filesystem.FileSystemConnector;
import org.longshore.spi.Connector;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Forwarding;
import org.longshore.spi.Staged;
import org.longshore.spi.StagingStore;
import org.longshore.spi.Trait;
import org.longshore.spi.Traits;
import org.longshore.wire.Count;
import org.longshore.wire.Report;

/**
 * Seeded episodes in which files come, change and go, while any call of the table's storage may fail, be the last before
 * a crash, or be overtaken by another writer. {@code -Dseed=N -Dfaults=N} choose the first episode and how long it goes on.
 */
class CrashTest {
    @Test
    void theTableNeverHasPartOfAVersionOrTwoAndEndsWithTheLatest(@TempDir Path folder) throws IOException {
        Map<String, Integer> faults = new TreeMap<>();
        long seed = Long.getLong("seed", 1);
        for (; faults.values().stream().mapToInt(count -> count).sum() < Integer.getInteger("faults", 20); seed++) {
            try (Site site = new Site(folder.resolve("" + seed))) {
                new Episode(site, new Random(new java.util.SplittableRandom(seed).nextLong()), faults).play();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Repeat it with -Dtest=CrashTest -Dseed=" + seed + " -Dfaults=1: " + e, e);
            }
            FileUtils.deleteDirectory(folder.resolve("" + seed).toFile());
        }
        System.out.println("Up to seed " + (seed - 1) + ": " + faults);
    }

    private static final class Episode {
        private static final Set<String> EFFECTS = Set.of("stage", "publish", "remove", "createFolder");
        private static final Set<String> READS = Set.of("open", "skim", "stat");

        private final Site site;
        private final Random random;
        private final Map<String, Integer> faults;
        private final Thread own = Thread.currentThread();
        private final boolean isMirror;
        private final boolean commitsByLink;

        /** By name, each version that a file has had. A row's id is its version's number, times ten, plus its position. */
        private final Map<String, List<List<Long>>> versions = new HashMap<>();

        private final Map<String, List<Long>> expected = new HashMap<>();
        private final List<Long> foreignRows = new ArrayList<>();
        private Set<String> landed = Set.of();
        private long lastVersion;
        private boolean hasFaults;
        private volatile boolean isDead;

        Episode(Site site, Random random, Map<String, Integer> faults) {
            this.site = site;
            this.random = random;
            this.faults = faults;
            isMirror = random.nextBoolean();
            commitsByLink = random.nextBoolean();
            site.hasOneThread = true;
            site.disk = Reflection.newProxy(Connector.class, (proxy, method, arguments) -> {
                Object result = Forwarding.call(method, new FileSystemConnector(), arguments);
                return result instanceof StagingStore store ? faulty(StagingStore.class, store) : result;
            });
            site.configure(
                    "IngestEnableDeletes=" + isMirror,
                    "MaxDeletionPercentage=100",
                    "IcebergSnapshots=" + (1 + random.nextInt(4)),
                    random.nextBoolean() ? "IcebergPartitions=bucket[2](id)" : "");
        }

        void play() throws IOException {
            change("anchor.csv");
            for (int round = 0; round < 6; round++) {
                for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                    produce();
                }
                if (random.nextInt(5) == 0) {
                    count("lost ledger");
                    site.loseLedger();
                }
                hasFaults = true;
                Report report = site.run(false);
                hasFaults = false;
                Map<String, List<Long>> table = check();
                if (report.total(Count.ERRORS) + report.total(Count.UNAVAILABLE) + report.total(Count.DEFERRED) == 0
                        && report.total(Count.UNCHANGED) + report.total(Count.ADDED) + report.total(Count.UPDATED)
                                == report.total(Count.SEEN)) {
                    assertThat(table).as("after a run with no trouble").containsAllEntriesOf(present());
                }
                recover();
            }
            // After a lost ledger, the guard holds the deletes of a folder that has lost most of its files.
            site.allowedIfHeldAt = Instant.MAX;
            site.sync();
            site.receiver().sweep();
            Map<String, List<Long>> table = check();
            assertThat(table).containsAllEntriesOf(present());
            assertThat(!isMirror || table.keySet().equals(present().keySet()))
                    .as("a mirror has only %s, not %s", present(), table)
                    .isTrue();
            assertThat(site.verify(true, false).total(Count.VERIFIED)).isGreaterThanOrEqualTo(expected.size());
            assertThat(site.table
                            .resolve("metadata/v" + Files.readString(site.table.resolve("metadata/version-hint.text"))
                                    + ".metadata.json")
                            .toString())
                    .isEqualTo(((HasTableOperations) site.iceberg())
                            .operations()
                            .current()
                            .metadataFileLocation()
                            .replace("file:", ""));
            assertThat(site.table.resolve(".longshore-drafts")).isEmptyDirectory();
        }

        private void recover() {
            if (isDead) {
                site.restart();
                isDead = false;
            }
            site.receiver().sweep();
            site.letPass(Duration.ofDays(1));
        }

        private Map<String, List<Long>> present() {
            return Maps.filterValues(expected, rows -> !rows.isEmpty());
        }

        private void produce() throws IOException {
            String name = List.of(
                            "a.csv",
                            "b.csv",
                            "sub/a name that is longer than a bound 1.json",
                            "sub/a name that is longer than a bound 2.json")
                    .get(random.nextInt(4));
            if (random.nextInt(4) == 0) {
                Files.deleteIfExists(site.in.resolve(name));
                expected.remove(name);
            } else {
                change(name);
            }
        }

        private void change(String name) throws IOException {
            long version = ++lastVersion;
            List<Long> ids = LongStream.range(0, name.equals("anchor.csv") ? 1 : random.nextInt(4))
                    .mapToObj(i -> version * 10 + i)
                    .toList();
            String column = "c" + random.nextInt(3);
            site.write(
                    name,
                    name.endsWith(".csv")
                            ? "id," + column + "\n"
                                    + ids.stream().map(id -> id + ",x\n").collect(Collectors.joining())
                            : ids.stream()
                                    .map(id -> "{\"id\":" + id + ",\"" + column + "\":\"x\"}\n")
                                    .collect(Collectors.joining()));
            versions.computeIfAbsent(name, none -> new ArrayList<>()).add(ids);
            expected.put(name, ids);
        }

        /** What must hold at any moment. It returns the ids of each file. */
        private Map<String, List<Long>> check() throws IOException {
            Map<String, List<Long>> table = new TreeMap<>();
            for (Record row : exists() ? OtherEngine.rows(site.iceberg()) : List.<Record>of()) {
                table.computeIfAbsent(Objects.toString(row.getField("_source_file"), ""), none -> new ArrayList<>())
                        .add((Long) row.getField("id"));
            }
            table.values().forEach(Collections::sort);
            assertThat(requireNonNullElse(table.remove(""), List.<Long>of()))
                    .as("the other writer's rows")
                    .isEqualTo(foreignRows);
            table.forEach((name, ids) -> assertThat(versions.get(name)).as(name).contains(ids));
            for (String name : Sets.difference(landed, table.keySet())) {
                assertThat(
                                isMirror
                                        ? !name.equals("anchor.csv")
                                        : versions.get(name).contains(List.of()))
                        .as("%s may lose its rows", name)
                        .isTrue();
            }
            landed = Set.copyOf(table.keySet());
            return table;
        }

        private boolean exists() {
            return Files.exists(site.table.resolve("metadata/version-hint.text"));
        }

        private <T> T faulty(Class<T> type, T real) {
            return Reflection.newProxy(type, (proxy, method, arguments) -> {
                String name = method.getName();
                if (name.equals("traits") && !commitsByLink) {
                    return Traits.of(Trait.FOLDERS, Trait.RENAME, Trait.MODES, Trait.DURABLE);
                }
                if (name.equals("begin") || name.equals("sweep")) {
                    return InvocationHandler.invokeDefault(proxy, method, arguments);
                }
                mayStrike(name, "before");
                Object result = Forwarding.call(method, real, arguments);
                if (EFFECTS.contains(name)) {
                    mayStrike(name, "after");
                }
                return result instanceof Staged staged ? faulty(Staged.class, staged) : result;
            });
        }

        /** Iceberg's own threads read and write manifests in no fixed order, so they draw nothing. */
        private void mayStrike(String call, String when) throws IOException {
            if (!EFFECTS.contains(call) && !READS.contains(call)) {
                return;
            }
            if (isDead) {
                throw new Failure(Fault.FAILED, "the process is dead");
            }
            if (!hasFaults
                    || !own.equals(Thread.currentThread())
                    || random.nextInt(EFFECTS.contains(call) ? 30 : 150) > 0) {
                return;
            }
            int kind = random.nextInt(5);
            if (kind < 3) {
                isDead = kind == 0;
                count(List.of("crash ", "outage ", "error ").get(kind) + when + " a call");
                throw new Failure(kind == 1 ? Fault.UNAVAILABLE : Fault.FAILED, "a fault " + when + " " + call);
            }
            if (!check().isEmpty()) {
                count(kind == 3 ? "append by another writer" : "compaction and expiry");
                if (kind == 3) {
                    foreignRows.add(++lastVersion * 10);
                    OtherEngine.append(site.iceberg(), Map.of("id", lastVersion * 10));
                } else {
                    OtherEngine.compact(site.iceberg(), new Random(1));
                }
            }
        }

        private void count(String fault) {
            faults.merge(fault, 1, Integer::sum);
        }
    }
}
