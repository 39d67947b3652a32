package org.longshore.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertFails;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.Proxy;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;

/** A target that has its answer long before the request has ended. */
class EarlyRefusalIT {
    @AutoClose
    private final Site site = new Site();

    private final HdfsFolder landing = Shared.hdfs().newFolder();

    @Test
    void aRefusedFileFailsWithItsReasonAndIsNotSentToItsEnd() throws IOException {
        landing.write("blocked", "a file where a folder should be");
        sparse("docs/blocked/medium", 30L << 20);
        sparse("docs/blocked/huge", 20L << 30);
        site.write("docs/blocked/small", "x");
        site.write("docs/a", "1");
        site.write("docs/z", "2");
        try (Proxy proxy = new Proxy(Shared.hadoop().port())) {
            Connector filesystem = site.filesystem(
                    site.path("docs"), Shared.hadoop(), landing, proxy.setting(), "IngestRetryTimeout=2s");

            assertFails(filesystem.run("sync"), 1, "blocked/medium", "blocked/huge", "folder");

            assertThat(filesystem.run("failed").output()).doesNotContain("connection");
            assertThat(proxy.requestBytes()).isLessThan(1L << 30);
        }
        assertThat(landing.names()).containsOnly("blocked", "a", "z");
    }

    @Test
    void aFileThatTakesItsBatchPastALimitFailsAlone() throws IOException {
        for (String name : List.of("a", "bloated", "c", "d")) {
            site.write("docs/" + name, name);
        }
        site.write("fields.lua", """
                function handler(config, document)
                  local name = document:getReference():match("[^/]+$")
                  for i = 1, name == "bloated" and 10001 or 0 do document:addField("f", "v") end
                  document:setReference("%s/" .. name)
                  return true
                end
                """.formatted(landing.uri()));
        Connector filesystem =
                site.filesystem(site.path("docs"), Shared.hadoop(), "Lua:fields.lua", "IngestRetryTimeout=5s");

        assertFails(filesystem.run("sync"), 1, "docs/bloated", "limit of 10000 fields");

        assertThat(landing.names()).containsOnly("a", "c", "d");
    }

    @Test
    void insertIsToldTooAndDoesNotReadItsFileToTheEnd() throws IOException {
        landing.write("blocked", "");

        assertFails(Shared.hadoop().run("insert", sparse("huge", 1L << 40), landing.uri("blocked/huge")), 1, "folder");
    }

    @Test
    void aCallerThatWritesAllBeforeItReadsIsToldOfTheLimit() throws IOException {
        int mebibytes = 80;
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), Shared.hadoop().port())) {
            socket.getOutputStream()
                    .write(("POST /action=GetPID HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: "
                                    + ((mebibytes << 20) + 5) + "\r\n\r\nNote=")
                            .getBytes(UTF_8));
            for (int i = 0; i < mebibytes; i++) {
                socket.getOutputStream().write("x".repeat(1 << 20).getBytes(UTF_8));
            }

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains("limit of 16 MiB");
        }
    }

    private Path sparse(String name, long size) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(site.write(name, "").toFile(), "rw")) {
            file.setLength(size);
        }
        return site.path(name);
    }
}
