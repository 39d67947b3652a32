package org.longshore.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.longshore.task.Document;

class DateFromNameScriptTest {
    private static final String TARGET = "hdfs://localhost:8020/landing";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "orders_20260301.csv, 2026-03-01",
        "orders-2026-03-01T0400.csv, 2026-03-01",
        "orders-2026-03-01-2000.csv, 2026-03-01",
        "2026_03_01, 2026-03-01",
        "app.2026.3.1.log.gz, 2026-03-01",
        "orders20260301235959.csv, 2026-03-01",
        "orders_20260301T040000Z_part-00012345.csv, 2026-03-01",
        "orders_20260301_2026-03-01.csv, 2026-03-01",
        "2025-12-31/é_20240229.csv, 2024-02-29"
    })
    void landsAFileBelowTheDateInItsName(String name, String date) throws IOException {
        assertThat(Scripts.apply(load(), folder + "/" + name).reference())
                .isEqualTo(TARGET + "/dt=" + date + "/" + name);
    }

    @ParameterizedTest
    @CsvSource({
        "orders.csv, has no date",
        "2026-03-01/orders.csv, has no date",
        "orders_20260229.csv, has no date",
        "orders_20261301.csv, has no date",
        "orders_01032026.csv, has no date",
        "invoice_202603019.pdf, has no date",
        "invoice_2026030199.pdf, has no date",
        "orders_20260301_20260302.csv, could be 2026-03-01 or 2026-03-02",
        "orders_01-03-2026.csv, is ambiguous",
        "orders_01_03_2026_04_05.csv, is ambiguous"
    })
    void failsAFileWhoseDateIsNotCertain(String name, String message) {
        assertThatThrownBy(() -> Scripts.apply(load(), folder + "/" + name)).hasMessageContaining(message);
    }

    @Test
    void letsTheDeleteOfAnyNamePass() throws IOException {
        assertThat(load().apply(new Document(folder + "/no-date", List.of()), Pipeline.Event.DELETE, ""))
                .isPresent();
    }

    private Pipeline load() throws IOException {
        Path scripts = Path.of("../lua-scripts").toAbsolutePath();
        return Scripts.load(
                folder,
                "Lua:" + scripts.resolve("hdfs-reference.lua") + ",Lua:" + scripts.resolve("date-from-name.lua"),
                "TargetUri=" + TARGET + "\nDirectoryPathCSVs=.");
    }
}
