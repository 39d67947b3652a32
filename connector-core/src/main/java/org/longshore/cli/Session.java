package org.longshore.cli;

import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.longshore.action.Service;
import org.longshore.action.ServiceSettings;
import org.longshore.action.Setup;
import org.longshore.config.ConfigException;
import org.longshore.server.LocalDoor;
import org.longshore.spi.Failure;
import org.longshore.state.State;
import org.longshore.task.Threads;
import org.longshore.wire.http.ActionClient;
import org.longshore.wire.http.Endpoint;
import org.longshore.wire.xml.Node;

/** Calls a connector's actions: in this process, or over HTTP if that connector is already serving. */
final class Session implements AutoCloseable {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private final Line line;

    private Session(Line line) {
        this.line = line;
    }

    static Session open(Setup setup) {
        Path folder = ServiceSettings.stateFolder(setup.config());
        return await(
                folder,
                () -> own(setup, folder)
                        .or(() -> serving(setup, folder, changed -> {
                            throw new ConfigException(changed);
                        })));
    }

    private static Session await(Path folder, Supplier<Optional<Session>> attempt) {
        Instant deadline = Instant.now().plus(LONGEST_WAIT);
        // Whoever holds the state may be a connector that is still starting, or a command that is about to end.
        do {
            Optional<Session> session = attempt.get();
            if (session.isPresent()) {
                return session.get();
            }
            Threads.sleep(Duration.ofMillis(200));
        } while (Instant.now().isBefore(deadline));
        throw Failure.unavailable("another process holds the state folder " + folder + ", and it is not serving;"
                + " it is probably an earlier command that is still running. Try again when it has ended");
    }

    /** For actions that change nothing. It takes no lock, so it neither waits for a sync nor keeps one from starting. */
    static Session openToRead(Setup setup) {
        Path folder = ServiceSettings.stateFolder(setup.config());
        return await(
                folder,
                () -> serving(setup, folder, changed -> Terminal.complain("warning: " + changed))
                        .or(() -> beside(setup, folder))
                        .or(() -> own(setup, folder)));
    }

    private static Optional<Session> own(Setup setup, Path folder) {
        return State.tryOpen(folder).map(state -> new Session(new Line.Direct(new Service(setup, state))));
    }

    private static Optional<Session> beside(Setup setup, Path folder) {
        try {
            return Optional.of(new Session(new Line.Direct(new Service(setup, State.openToRead(folder)))));
        } catch (Failure failure) {
            if (failure.tag() instanceof State.Trouble) {
                throw failure;
            }
            // It has not been created or migrated yet.
            return Optional.empty();
        }
    }

    private static Optional<Session> serving(Setup setup, Path folder, Consumer<String> ifChanged) {
        Optional<Endpoint> door = LocalDoor.find(folder);
        if (door.isEmpty()) {
            return Optional.empty();
        }
        // The port of a connector on another host means nothing on this one.
        State.requireNoOtherHost(folder);
        ActionClient client = new ActionClient(door.get());
        Node status;
        try {
            status = client.call(Map.of("action", "GetStatus"), LONGEST_WAIT);
        } catch (Failure notServing) {
            status = Node.data();
        }
        if (status.textOf("configdigest").isEmpty()) {
            client.close();
            return Optional.empty();
        }
        if (!status.textOf("configdigest").equals(setup.digest())) {
            ifChanged.accept(
                    setup.config().file() + " has changed since the connector on port " + status.textOf("aciport")
                            + " read it, or its variables have other values here; restart that connector, or set them");
        }
        return Optional.of(new Session(new Line.Http(client)));
    }

    Node call(Map<String, String> parameters) {
        return line.call(parameters);
    }

    Node send(Map<String, String> parameters, ActionClient.BatchWriter writer) {
        return line.send(parameters, writer);
    }

    void download(Map<String, String> parameters, OutputStream to) {
        line.download(parameters, to);
    }

    /** Runs a fetch action to its end, showing its progress. Ctrl-C and SIGTERM stop it after the batches in flight. */
    Result fetch(String action, Map<String, String> parameters) {
        String id = UUID.randomUUID().toString();
        Map<String, String> all = new HashMap<>(parameters);
        all.putAll(Map.of("action", "Fetch", "FetchAction", action, "Sync", "true", "ActionID", id));
        CompletableFuture<Node> result = CompletableFuture.supplyAsync(
                () -> call(all),
                work -> Threads.named("command").newThread(work).start());
        CompletableFuture<Boolean> ended = result.handle((node, failure) -> true);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!ended.isDone() && queueInfo("stop", id).isPresent()) {
                ended.completeOnTimeout(false, 15, TimeUnit.SECONDS).join();
            }
        }));
        try (ProgressLine progress = new ProgressLine()) {
            while (!ended.copy()
                    .completeOnTimeout(false, 250, TimeUnit.MILLISECONDS)
                    .join()) {
                queueInfo("progress", id)
                        .ifPresent(
                                data -> data.all("action", "progress", "stage").forEach(progress::show));
            }
            return new Result(result.join());
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private Optional<Node> queueInfo(String queueAction, String id) {
        try {
            return Optional.of(call(Map.of("action", "QueueInfo", "QueueAction", queueAction, "Token", id)));
        } catch (Failure notRunningNow) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        line.close();
    }
}
