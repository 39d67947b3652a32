package org.longshore.wire;

import java.nio.file.Path;
import java.time.Duration;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Type;

/** How a sending task reaches its target. */
public final class TransportSettings {
    public static final Setting<String> HOST = Setting.of(
            Scope.INGESTION,
            "IngestHost",
            Type.of("host", TransportSettings::host),
            "localhost",
            "The target connector's host.");
    public static final Setting<Integer> PORT =
            Setting.of(Scope.INGESTION, "IngestPort", Type.PORT, "", "The target connector's action port.");
    public static final Setting<String> SSL_CONFIG = Setting.of(
            Scope.INGESTION, "IngestSSLConfig", Type.TEXT, "", "The section that turns on TLS to the target.");
    public static final Setting<Path> TOKEN_FILE = Setting.of(
            Scope.INGESTION,
            "IngestTokenFile",
            Type.PATH,
            "",
            "A file with the token that the target knows this connector by.");
    public static final Setting<String> TOKEN_VARIABLE =
            Setting.of(Scope.INGESTION, "IngestTokenEnv", Type.TEXT, "", "An environment variable with that token.");
    public static final Setting<String> TARGET_TASK = Setting.of(
            Scope.INGESTION,
            "IngestConnectorConfigSection",
            Type.TEXT,
            "",
            "The task at the target. By default, whichever has a root that holds the reference.");
    public static final Setting<Duration> IDLE_TIMEOUT = Setting.of(
            Scope.INGESTION,
            "IngestTimeout",
            Type.DURATION,
            "2m",
            "How long a request may go with no byte moving before it is sent again.");

    private TransportSettings() {}

    private static String host(String text) {
        if (!text.matches("[\\w.-]+|\\[?[0-9a-fA-F]*:[0-9a-fA-F.]*:[0-9a-fA-F:.]*]?")) {
            throw new IllegalArgumentException("expected a host name or address alone; the port goes in IngestPort");
        }
        return text;
    }
}
