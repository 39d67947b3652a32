package org.longshore.tools.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import org.longshore.tools.process.Launcher;
import org.longshore.tools.process.Program;
import org.longshore.tools.process.Workspace;

/** {@code longshore filesystem serve} or {@code longshore hadoop serve}. */
public final class ConnectorServer extends Server {
    private static final int PROBE_TIMEOUT_MILLIS = 5_000;

    private final String kind;
    private final Path config;
    private final int port;

    /** The port is the one that the config file names. */
    public ConnectorServer(Workspace workspace, String kind, Path config, int port) {
        super(workspace, "the " + kind + " connector");
        this.kind = kind;
        this.config = config;
        this.port = port;
    }

    @Override
    ProcessBuilder command() {
        return Launcher.command(kind, "serve", config);
    }

    @Override
    boolean isReady(Program started) {
        return answers(started, port);
    }

    /** Whether GetPID on the port gives this program's id, and not that of some other process. */
    public static boolean answers(Program connector, int port) {
        try {
            URLConnection probe = URI.create("http://localhost:" + port + "/action=GetPID")
                    .toURL()
                    .openConnection(Proxy.NO_PROXY);
            probe.setReadTimeout(PROBE_TIMEOUT_MILLIS);
            try (InputStream reply = probe.getInputStream()) {
                return new String(reply.readAllBytes(), UTF_8).contains(">" + connector.pid() + "<");
            }
        } catch (IOException notListeningYet) {
            return false;
        }
    }
}
