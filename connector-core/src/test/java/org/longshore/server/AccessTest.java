package org.longshore.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.longshore.aci.RequestLog;
import org.longshore.aci.call.Call;
import org.longshore.config.Config;
import org.longshore.config.ConfigException;
import org.longshore.config.Settings;
import org.longshore.spi.Failure;

/** The rules for addresses that no test can call from. Nothing here opens a socket. */
class AccessTest {
    private static final String ROLE = "[AuthorizationRoles]\n0=Role\n[Role]\nStandardRoles=Admin\n";

    private static final LocalUser OWN = new LocalUser(900);

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource({
        "'', 127.0.0.1, true",
        "'', ::1, true",
        "'', 192.0.2.1, false",
        "QueryClients=*, 192.0.2.1, false",
        "QueryClients=*, 127.0.0.1, true",
        "AdminClients=, 127.0.0.1, false",
        "AdminClients=\"\", 127.0.0.1, false",
        "AdminClients=192.0.2.1, 127.0.0.1, false",
        "AdminClients=192.0.2.1, 192.0.2.10, false",
        "AdminClients=*.*.*.*, 192.0.2.1, true",
        "AdminClients=192.0.*, 192.0.2.1, true",
        "AdminClients=192.0.2.0/25, 192.0.2.127, true",
        "AdminClients=192.0.2.0/25, 192.0.2.128, false",
        "AdminClients=2001:db8::/32, 2001:db8::1, true",
        "AdminClients=::1, ::1, true",
        "AdminClients=localhost, 127.0.0.1, true"
    })
    void whoIsAnAdmin(String line, String address, boolean admitted) throws IOException {
        assertThat(isAdmin(access("[Server]\n" + line), address)).isEqualTo(admitted);
    }

    @ParameterizedTest
    @CsvSource({
        "Clients=192.0.2.1:7000, with no port",
        "SSLIdentities=sender, SSLCACertificate",
        "Users=longshore-no-such-user, has no user longshore-no-such-user",
        "TokenFile=absent.txt, absent.txt",
        "TokenEnv=LONGSHORE_TEST_UNSET, at least 16"
    })
    void aRoleThatCouldMatchNobodyIsAnError(String line, String why) {
        assertThatThrownBy(() -> access(ROLE + line))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(why);
    }

    @ParameterizedTest
    @CsvSource({
        "Users=1001, 900, true",
        "Users=1001, 0, true",
        "Users=1001, 1001, true",
        "Users=1001, 1002, false",
        "Users=4000000000, 4000000000, true",
        "Users=nobody, 65534, true",
        "Users=nobody, 1001, false",
        "Users=1001, , false",
        "Clients=127.0.0.1, 1002, true",
        "Clients=192.0.2.1, 900, false",
        "'', 900, false"
    })
    void whichUserIsAnAdmin(String line, String uid, boolean admitted) throws IOException {
        assertThat(refusal(
                                access(ROLE + line),
                                "127.0.0.1",
                                Optional.ofNullable(uid).map(LocalUser::parse))
                        .isEmpty())
                .isEqualTo(admitted);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ROLE, "[AuthorizationRoles]\nNumber=0\n0=Off\n[Off]\nUsers=1002\nActions=*\n"})
    void theLinesOfARefusalLetThatUserInAndNoOther(String config) throws IOException {
        Optional<LocalUser> guest = Optional.of(new LocalUser(123_456));
        String refusal = refusal(access(config), "::1", guest).orElseThrow();

        Access granted = access(config + refusal.substring(refusal.indexOf('\n')));

        assertThat(refusal(granted, "::1", guest)).isEmpty();
        assertThat(refusal(granted, "::1", Optional.of(new LocalUser(1002)))).isPresent();
    }

    @Test
    void whereTheSystemDoesNotSayWhoCallsNobodyHasARole() throws IOException {
        assertThat(refusal(new Access(settings(""), Optional.empty()), "127.0.0.1", Optional.empty()))
                .hasValueSatisfying(why -> assertThat(why).contains("does not say which user", "token"));
    }

    @Test
    void aShortTokenIsRefusedUnquoted() throws IOException {
        Files.writeString(folder.resolve("token.txt"), "hunter2");

        assertThatThrownBy(() -> access(ROLE + "TokenFile=token.txt"))
                .hasMessageContaining("at least 16")
                .hasMessageNotContaining("hunter2");
    }

    private Access access(String text) throws IOException {
        return new Access(settings(text), Optional.of(OWN));
    }

    private Settings settings(String text) throws IOException {
        return Settings.of(Config.read(Files.writeString(folder.resolve("access.cfg"), text)));
    }

    private static boolean isAdmin(Access access, String address) throws IOException {
        return refusal(access, address, Optional.of(OWN)).isEmpty();
    }

    private static Optional<String> refusal(Access access, String address, Optional<LocalUser> user)
            throws IOException {
        try {
            access.require(
                    new Caller(InetAddress.getByName(address), List.of(), "", () -> user),
                    new RequestLog(),
                    Call.of(Map.of()));
            return Optional.empty();
        } catch (Failure denied) {
            return Optional.of(denied.getMessage());
        }
    }
}
