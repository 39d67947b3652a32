package org.longshore.cli.connection;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.longshore.cli.output.Terminal;
import org.longshore.config.ConfigException;
import org.longshore.runtime.Service;
import org.longshore.runtime.ServiceSettings;
import org.longshore.runtime.Setup;
import org.longshore.spi.Failure;
import org.longshore.state.State;

/** Connects a command to the connector that is serving its config or, if none is, to one in this process. */
public final class Connections {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(200);

    private Connections() {}

    public static Connection open(Setup setup) {
        Path folder = ServiceSettings.stateFolder(setup.config());
        return await(
                folder,
                () -> holding(setup, folder)
                        .or(() -> serving(setup, folder, changed -> {
                            throw new ConfigException(changed);
                        })));
    }

    /** To a service that the caller has made. Closing the connection closes it. */
    public static Connection to(Service service) {
        return new LocalConnection(service);
    }

    /** For commands that change nothing. It takes no lock, so it neither waits for a sync nor keeps one from starting. */
    public static Connection openToRead(Setup setup) {
        Path folder = ServiceSettings.stateFolder(setup.config());
        return await(
                folder,
                () -> serving(setup, folder, changed -> Terminal.complain("warning: " + changed))
                        .or(() -> readOnly(setup, folder))
                        .or(() -> holding(setup, folder)));
    }

    /** Whoever holds the state may be a connector that is still starting, or a command that is about to end. */
    private static Connection await(Path folder, Supplier<Optional<Connection>> attempt) {
        // The first attempt nearly always works, and spares the command the loading of Failsafe.
        return attempt.get()
                .or(() -> retrying(attempt))
                .orElseThrow(
                        () -> Failure.unavailable(
                                "another process holds the state folder " + folder + ", and it is not serving;"
                                        + " it is probably an earlier command that is still running. Try again when it has ended"));
    }

    private static Optional<Connection> retrying(Supplier<Optional<Connection>> attempt) {
        RetryPolicy<Optional<Connection>> policy = RetryPolicy.<Optional<Connection>>builder()
                .handleIf((connection, thrown) -> thrown == null && connection.isEmpty())
                .withMaxAttempts(-1)
                .withDelay(PAUSE)
                .withMaxDuration(LONGEST_WAIT)
                .build();
        return Failsafe.with(policy).get(attempt::get);
    }

    private static Optional<Connection> holding(Setup setup, Path folder) {
        return State.tryOpen(folder).map(state -> new LocalConnection(new Service(setup, state)));
    }

    private static Optional<Connection> readOnly(Setup setup, Path folder) {
        try {
            return Optional.of(new LocalConnection(new Service(setup, State.openToRead(folder))));
        } catch (Failure failure) {
            if (failure.tag() instanceof State.Trouble) {
                throw failure;
            }
            // The state file has not been created or migrated yet.
            return Optional.empty();
        }
    }

    private static Optional<Connection> serving(Setup setup, Path folder, Consumer<String> ifChanged) {
        return ServingConnector.of(folder).map(connector -> {
            if (!connector.digest().equals(setup.digest())) {
                ifChanged.accept(
                        setup.config().file() + " has changed since the connector on port " + connector.port()
                                + " read it, or its variables have other values here; apply it with the reload command, or set them");
            }
            return connector.connection();
        });
    }
}
