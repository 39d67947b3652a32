package org.longshore.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.e2e.harness.InsertXml;
import org.longshore.e2e.harness.Pair;
import org.longshore.e2e.harness.Reply;
import org.longshore.e2e.harness.Shared;
import org.longshore.e2e.harness.Site;
import org.longshore.e2e.harness.Unprivileged;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Ports;

/** What the user nobody gets from a connector that root runs. */
class LocalUsersIT {
    @AutoClose
    private final Site site = new Site();

    @BeforeAll
    static void requireRoot() {
        assumeTrue(new UnixSystem().getUid() == 0, "only root can call as another user");
    }

    @Test
    void anotherUserHasNoRoleUntilTheLinesOfTheRefusalAreAdded() throws IOException {
        HdfsFolder folder = Shared.hdfs().newFolder();
        folder.write("secret", "the merger");
        int servicePort = Ports.free();
        Connector hadoop = site.hadoop(folder.uri(), "[Service]", "ServicePort=" + servicePort)
                .serve();
        String view = "/" + Connector.encode("action=View", "Identifier=" + Pair.id("MyTask", "secret"));
        String insert = "/action=Fetch&FetchAction=Insert&Sync=true&"
                + Connector.encode(InsertXml.parameter(InsertXml.text("planted", "x")));
        String delete = "/action=Fetch&FetchAction=Delete&Sync=true&"
                + Connector.encode("Identifiers=" + Pair.id("MyTask", "secret"));

        for (String target : List.of(view, insert, delete, "/health", "/metrics")) {
            assertThat(asNobody(hadoop.port(), target)).contains("the user nobody may not call", "Users=nobody");
        }
        assertThat(asNobody(hadoop.port(), "/health", "--write-out", "%{http_code}"))
                .contains("Actions=Health")
                .endsWith("403");
        assertThat(asNobody(servicePort, "/action=Stop")).contains("StandardRoles=ServiceControl");
        assertThat(asNobody(hadoop.port(), "/")).contains("console/main.js");
        assertThat(folder.names()).containsOnly("secret");

        String refusal = new Reply(asNobody(hadoop.port(), view)).error();
        Files.writeString(hadoop.config(), refusal.substring(refusal.indexOf('\n')), StandardOpenOption.APPEND);
        hadoop.stop();
        hadoop.serve();

        assertThat(asNobody(hadoop.port(), view)).isEqualTo("the merger");
        assertThat(asNobody(hadoop.port(), insert)).contains("takes the role Admin", "StandardRoles=Admin", "1=");
        assertThat(hadoop.send(hadoop.request(view)).xml()).isEqualTo("the merger");
    }

    @Test
    void whoeverRanInitWithSudoCanUseTheConsole() {
        int port = Ports.free();
        ProcessBuilder init = Launcher.command(
                "init",
                site.folder("docs"),
                Shared.hdfs().newFolder().uri(),
                "--filesystem-port",
                port,
                "--hadoop-port",
                Ports.free());
        init.environment().putAll(Map.of("SUDO_USER", "nobody", "SUDO_UID", "65534"));
        assertSucceeds(site.start(init).awaitExit());

        site.serve(Launcher.command("filesystem", "serve", "filesystem.cfg"), port);

        new Reply(asNobody(port, "/", "--data", "action=Overview")).assertSuccess();
    }

    private String asNobody(int port, String target, String... options) {
        ProcessBuilder curl = new ProcessBuilder(Stream.concat(
                        Stream.of("curl", "-q", "-sS", "--noproxy", "*", "http://127.0.0.1:" + port + target),
                        Stream.of(options))
                .toList());
        return assertSucceeds(site.start(Unprivileged.demote(curl)).awaitExit()).stdout();
    }
}
