package org.longshore.cli.connection;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.longshore.config.Config;
import org.longshore.config.ConfigException;
import org.longshore.runtime.ServiceSettings;
import org.longshore.server.CommandPort;
import org.longshore.spi.Failure;
import org.longshore.state.State;
import org.longshore.wire.http.ActionClient;
import org.longshore.wire.xml.Node;

/** The connector that is serving from a state folder, whichever config it has read. */
public record ServingConnector(ActionClient client) implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** Empty if none answers. */
    public static Optional<ServingConnector> of(Path stateFolder) {
        return CommandPort.find(stateFolder).flatMap(port -> {
            // The port of a connector on another host means nothing on this one.
            State.requireNoOtherHost(stateFolder);
            ServingConnector connector = new ServingConnector(new ActionClient(port));
            try {
                if (!connector.digest().isEmpty()) {
                    return Optional.of(connector);
                }
            } catch (Failure notServing) {
                // The port's file is left from a connector that was killed.
            }
            connector.close();
            return Optional.empty();
        });
    }

    /** For a config file that is not valid. */
    public static Optional<ServingConnector> ofInvalid(Path file) {
        try {
            return of(ServiceSettings.stateFolder(Config.read(file)));
        } catch (ConfigException unparsable) {
            return stateFolderIn(file.toAbsolutePath().normalize()).flatMap(ServingConnector::of);
        }
    }

    /** Reads only the line that names it. */
    private static Optional<Path> stateFolderIn(Path file) {
        try {
            String lines = Files.readAllLines(file).stream()
                    .filter(line -> line.matches("(?i)\\s*" + ServiceSettings.STATE.name() + "\\s*=.*"))
                    .collect(Collectors.joining("\n", "[Connector]\n", ""));
            return Optional.of(ServiceSettings.stateFolder(Config.empty(file).parseOverlay(lines, file.toString())));
        } catch (IOException | ConfigException unknown) {
            return Optional.empty();
        }
    }

    /** Of the config that it is using. */
    public String digest() {
        return status().textOf("configdigest");
    }

    public int port() {
        return Integer.parseInt(status().textOf("aciport"));
    }

    /** Returns what has become of the tasks. */
    public String reload(Path file) {
        return client.call(
                        Map.of(
                                "action",
                                "Reload",
                                "ConfigFile",
                                file.toAbsolutePath().toString()),
                        Duration.ZERO)
                .textOf("summary");
    }

    public Connection connection() {
        return new RemoteConnection(client);
    }

    private Node status() {
        return client.call(Map.of("action", "GetStatus"), PATIENCE);
    }

    @Override
    public void close() {
        client.close();
    }
}
