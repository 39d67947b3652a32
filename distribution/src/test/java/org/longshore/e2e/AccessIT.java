package org.longshore.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.longshore.e2e.harness.Outcomes.assertFails;
import static org.longshore.e2e.harness.Outcomes.assertNoStackTrace;
import static org.longshore.e2e.harness.Outcomes.assertSucceeds;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.longshore.e2e.harness.Await;
import org.longshore.e2e.harness.Connector;
import org.longshore.e2e.harness.InsertXml;
import org.longshore.e2e.harness.Reply;
import org.longshore.e2e.harness.Site;
import org.longshore.e2e.harness.Visitor;
import org.longshore.tools.init.Credentials;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Ports;
import org.longshore.tools.process.Program;

/** One connector with TLS and the fullest log, which grants each role in each way. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AccessIT {
    private static final List<String> ROLES = List.of("Admin", "Query", "ServiceStatus", "ServiceControl");
    private static final String BROWSER = "User-Agent: Mozilla/5.0 (X11; Linux) Gecko/20100101 Firefox/130.0";
    private static final int PORT = Ports.free();
    private static final int SERVICE_PORT = Ports.free();
    private static final Map<String, Credentials> HOLDERS = new LinkedHashMap<>();

    @AutoClose
    private static final Site SITE = new Site();

    private static Credentials server;
    private static Program connector;
    private static Visitor nobody;
    private static Visitor operator;
    private static List<Offered> offered;

    private record Offered(String name, String request, String role) {
        int port() {
            return role.startsWith("Service") ? SERVICE_PORT : PORT;
        }
    }

    @BeforeAll
    static void serve() throws Exception {
        server = new Credentials("localhost");
        SITE.write("server.pem", server.certificate() + server.key());
        SITE.folder("open");
        StringBuilder roles = new StringBuilder();
        StringBuilder authorities = new StringBuilder();
        for (String role : ROLES) {
            Credentials holder = new Credentials(role + ".example");
            HOLDERS.put(role, holder);
            authorities.append(holder.certificate());
            SITE.write(role + ".token", "\uFEFF" + holder.token().replace("\n", "\r\n"));
            roles.append("""
                    [%1$sRole]
                    StandardRoles=%1$s
                    Clients=127.0.1.%2$s
                    SSLIdentities=%1$s.example
                    TokenFile=%1$s.token
                    """.formatted(role, ROLES.indexOf(role) + 1));
        }
        HOLDERS.put("Unlisted", new Credentials("unlisted.example"));
        SITE.write("callers.pem", authorities + HOLDERS.get("Unlisted").certificate());
        SITE.write("guarded.cfg", """
                [Server]
                Port=%s
                SSLConfig=TLS
                AllowedHosts=*.landing.example
                AdminClients=127.0.2.1
                QueryClients=127.0.2.2
                [Service]
                ServicePort=%s
                ServiceStatusClients=127.0.2.3
                ServiceControlClients=127.0.2.4
                [TLS]
                SSLCertificate=server.pem
                SSLPrivateKey=server.pem
                SSLPrivateKeyPassword=key-password
                SSLCACertificate=callers.pem
                [Connector]
                DatastoreDirectory=state
                EnableScheduledTasks=False
                [Logging]
                LogLevel=Full
                LogLibraries=True
                0=Everything
                [Everything]
                LogFile=all.log
                [FetchTasks]
                0=Open
                [Open]
                DirectoryPathCSVs=open
                Writable=True
                [AuthorizationRoles]
                0=AdminRole
                1=QueryRole
                2=ServiceStatusRole
                3=ServiceControlRole
                4=Operator
                5=Watcher
                [Operator]
                StandardRoles=*
                TokenEnv=OPERATOR_TOKEN
                [Watcher]
                Actions=QueueInfo,Identifiers
                Clients=127.0.3.1
                %s""".formatted(PORT, SERVICE_PORT, roles));
        ProcessBuilder serve = Launcher.command("filesystem", "serve", "guarded.cfg");
        serve.environment().put("OPERATOR_TOKEN", server.token());
        connector = SITE.start(serve);
        connector.awaitReady("the connector", () -> connector.output().contains("is listening"));
        nobody = Visitor.trusting(server);
        operator = nobody.withToken(server.token());

        Reply help = operator.get(PORT, "action=Help").assertSuccess();
        offered = new ArrayList<>();
        for (int i = Integer.parseInt(help.text("count(//actions/action)")); i > 0; i--) {
            String action = "//actions/action[" + i + "]/@";
            // Fetch has the role of its fetch action, and those are listed by themselves.
            if (!help.text(action + "name").equals("Fetch")) {
                offered.add(new Offered(
                        help.text(action + "name"), help.text(action + "request"), help.text(action + "role")));
            }
        }
    }

    static List<Arguments> callers() throws Exception {
        List<Arguments> callers = new ArrayList<>();
        for (String role : ROLES) {
            int number = ROLES.indexOf(role) + 1;
            callers.add(Arguments.of(role, "address", nobody.from("127.0.1." + number)));
            callers.add(Arguments.of(role, "older key", nobody.from("127.0.2." + number)));
            callers.add(Arguments.of(role, "certificate", Visitor.trusting(server, HOLDERS.get(role))));
            callers.add(Arguments.of(
                    role, "token", nobody.withToken(HOLDERS.get(role).token())));
        }
        callers.add(Arguments.of("no role", "address", nobody.with("X-Forwarded-For: 127.0.1.1")));
        callers.add(Arguments.of(
                "no role", "token", nobody.withToken(HOLDERS.get("Unlisted").token())));
        callers.add(Arguments.of("no role", "certificate", Visitor.trusting(server, HOLDERS.get("Unlisted"))));
        return callers;
    }

    @ParameterizedTest(name = "{0} by {1}")
    @MethodSource("callers")
    void aCallerGetsTheActionsOfItsRoleAndNoOthers(String role, String way, Visitor caller) {
        for (Offered action : offered) {
            boolean granted = action.role().equals(role);
            // A Stop that is granted would end the connector, so it is the last test.
            if (!(granted && action.name().equals("Stop"))) {
                // QueueInfo's role depends on its QueueAction.
                String verb = action.name().equals("QueueInfo") ? "&QueueAction=getStatus" : "";
                Reply reply = caller.get(action.port(), action.request() + verb);
                assertThat(reply.xml().contains("may not call"))
                        .as("%s as %s by %s: %s", action.request(), role, way, reply.xml())
                        .isEqualTo(!granted);
            }
        }
    }

    @Test
    void queryHasOnlyActionsThatChangeNothing() {
        assertThat(offered.stream()
                        .filter(action -> action.role().equals("Query"))
                        .map(Offered::name))
                .containsExactlyInAnyOrder(
                        "Identifiers",
                        "View",
                        "QueueInfo",
                        "Why",
                        "History",
                        "Failed",
                        "Outstanding",
                        "Overview",
                        "Metrics",
                        "Health",
                        "Preview",
                        "TaskList",
                        "Help",
                        "GetStatus",
                        "GetVersion",
                        "GetPID");
    }

    @ParameterizedTest
    @CsvSource({"127.0.1.2", "127.0.3.1"})
    void leaveToReadIsNotLeaveToChange(String address) {
        Visitor reader = nobody.from(address);
        reader.get(PORT, "action=QueueInfo&QueueName=Fetch&QueueAction=getStatus")
                .assertSuccess();
        reader.get(PORT, "action=Fetch&FetchAction=Identifiers&Sync=true").assertSuccess();

        for (String request : List.of(
                "action=QueueInfo&QueueName=Fetch&QueueAction=pause",
                "action=Fetch&FetchAction=Identifiers&IdentifiersAction=Collect",
                "a=fetch&fetchaction=remove",
                "action=GRL")) {
            assertThat(reader.post(PORT, request).error()).contains("takes the role Admin");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Sec-Fetch-Site: cross-site, another web site",
        "Sec-Fetch-Site: same-site, another web site",
        "Origin: https://page.example, another web site",
        "Origin: null, another web site",
        "Origin: https://localhost:1, another web site",
        "Referer: https://page.example/, another web site",
        "Host: page.example, AllowedHosts",
        "Host: localhost.page.example, AllowedHosts"
    })
    void aWebPageCannotCall(String header, String why) {
        assertThat(operator.with(header).get(PORT, "action=GetPID").error()).contains(why);
        assertThat(operator.with(header).get(SERVICE_PORT, "action=GetStatus").error())
                .contains(why);
    }

    @Test
    void aPersonWithABrowserCan() {
        Visitor browser = operator.with(BROWSER);

        browser.with("Sec-Fetch-Site: none").get(PORT, "action=GRL").assertSuccess();
        browser.with("Origin: https://localhost:" + PORT)
                .get(PORT, "action=GRL")
                .assertSuccess();
        browser.with("Host: one.LANDING.example").get(PORT, "action=GetPID").assertSuccess();
        assertThat(browser.get(PORT, "action=GRL").error()).contains("may only read");
    }

    @Test
    void secretsAndContentAreShownNowhere() throws IOException {
        String content = "the merger closes on Friday";
        String base64 = Base64.getEncoder().encodeToString(content.getBytes(UTF_8));
        List<String> shown = new ArrayList<>();
        for (String insert : List.of(
                InsertXml.text("landed.txt", content),
                InsertXml.text("../refused.txt", content),
                InsertXml.insert("text.txt", "drecontent", content),
                InsertXml.insert("not-base64.txt", "content", content + "!"),
                InsertXml.insert("not-a-path.txt", "file", base64),
                "<insert><reference>broken.txt</reference><file><content>" + base64)) {
            shown.add(insert(insert, "Sync=true").xml());
            shown.add(insert(insert, "Sync=false").xml());
        }
        shown.add(operator.post(PORT, "action=Fetch&FetchAction=Insert&InsertXML=<InsertXML>Q&" + content + "=1")
                .xml());
        shown.add(operator.post(PORT, content).xml());
        shown.add(operator.get(PORT, "action=GetPID&Password=key-password").xml());
        shown.add(nobody.withToken(HOLDERS.get("Unlisted").token())
                .get(PORT, "action=GetPID")
                .xml());
        Await.until(
                "an empty queue",
                () -> queue().text("count(//status[.='Queued' or .='Processing'])")
                        .equals("0"));
        shown.add(queue().xml());
        for (String action : List.of("GRL&Tail=1000", "Help", "GetStatus", "Check")) {
            shown.add(operator.get(PORT, "action=" + action).xml());
        }
        shown.add(connector.output());
        shown.add(Files.readString(SITE.path("logs/all.log")));

        assertThat(SITE.path("open/landed.txt")).hasContent(content);
        assertThat(SITE.path("logs/all.log")).content().contains("10-Full", "InsertXML=(hidden)");
        List<String> secrets = new ArrayList<>(List.of(
                "merger",
                base64.substring(0, 12),
                "key-password",
                "PRIVATE KEY",
                server.token().strip()));
        HOLDERS.values().forEach(holder -> secrets.add(holder.token().strip()));
        assertThat(shown.stream().flatMap(String::lines))
                .noneMatch(line -> secrets.stream().anyMatch(line::contains));
    }

    @Test
    void aFileNameCannotForgeALogLine() throws IOException {
        String forged = "01-01-2000 [1] 70-Error: forged";
        insert(InsertXml.text("a\n" + forged, "text"), "Sync=true").assertHas("//@inserted", "1");

        for (String log : List.of(connector.output(), Files.readString(SITE.path("logs/all.log")))) {
            assertThat(log).contains("a\\n" + forged).doesNotContain("\n" + forged);
        }
    }

    @Test
    void onlyItsOwnerCanReadTheState() throws IOException {
        operator.get(PORT, "action=QueueInfo&QueueName=Fetch&QueueAction=pause").assertSuccess();
        insert(InsertXml.text("waiting.txt", "text".repeat(100_000)), "Sync=false")
                .token();
        try (Stream<Path> walk = Files.walk(SITE.path("state"))) {
            List<Path> files = walk.toList();
            assertThat(files).contains(SITE.path("state/state.db"), SITE.path("state/serving"));
            assertThat(files).anyMatch(file -> file.getParent().endsWith("queue"));
            for (Path file : files) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .as("%s", file)
                        .endsWith("------");
            }
        } finally {
            operator.get(PORT, "action=QueueInfo&QueueName=Fetch&QueueAction=resume")
                    .assertSuccess();
        }
    }

    @Test
    void theCommandLineHasAPortThatNobodyElseCanUse() throws IOException {
        int door = Integer.parseInt(Files.readString(SITE.path("state/serving")).split(" ", 2)[0]);

        assertSucceeds(SITE.longshore("filesystem", "failed", "guarded.cfg"));

        assertThat(Visitor.plain().get(door, "action=GetPID").error()).contains("command line alone");
        assertThat(Visitor.plain()
                        .withToken(server.token())
                        .get(door, "action=GetPID")
                        .error())
                .contains("command line alone");
    }

    @Test
    void anOpenAddressWithNoCallersIsRefusedBeforeItIsBound() throws IOException {
        // The port is taken, so a connector that tried to bind first would complain of that instead.
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            SITE.write("exposed.cfg", """
                    [Server]
                    Port=%s
                    ExplicitHost=0.0.0.0
                    [Connector]
                    DatastoreDirectory=exposed
                    [FetchTasks]
                    0=Open
                    [Open]
                    DirectoryPathCSVs=open
                    """.formatted(taken.getLocalPort()));

            assertFails(
                    SITE.longshore("filesystem", "serve", "exposed.cfg"),
                    2,
                    "no callers are named",
                    "  [AuthorizationRoles]\n",
                    "  TokenFile=token.txt\n");
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void serviceControlStopsTheConnector() {
        nobody.withToken(HOLDERS.get("ServiceControl").token())
                .get(SERVICE_PORT, "action=Stop")
                .assertSuccess();

        assertThat(connector.awaitExit().exitCode()).isZero();
        assertNoStackTrace(connector.output());
    }

    private static Reply queue() {
        return operator.get(PORT, "action=QueueInfo&QueueName=Fetch&QueueAction=getStatus")
                .assertSuccess();
    }

    private static Reply insert(String document, String mode) {
        return operator.post(
                PORT,
                Connector.encode(
                        "action=Fetch",
                        "FetchAction=Insert",
                        "ConfigSection=Open",
                        mode,
                        InsertXml.parameter(document)));
    }
}
