package org.longshore.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.longshore.aci.Actions;
import org.longshore.aci.call.Call;
import org.longshore.aci.call.Reply;
import org.longshore.config.Config;
import org.longshore.receive.InProcessTransport;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.runtime.probe.Probing;
import org.longshore.runtime.status.StatusReader;
import org.longshore.runtime.status.TaskStatus;
import org.longshore.spi.Failure;
import org.longshore.spi.Forwarding;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.longshore.task.Threads;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Transport;
import org.longshore.wire.xml.Node;
import org.longshore.wire.xml.ResultXml;

/** A whole connector in this process. Its task T sends the folder {@code in} to {@code out}, and is worked by actions. */
final class RunningConnector implements AutoCloseable {
    final Path in;
    final Path out;
    final Service service;

    /** Is called with the name of each method of the transport before that runs, and may throw. */
    volatile Consumer<String> beforeCall = method -> {};

    /** The same, after the method has run. */
    volatile Consumer<String> afterCall = method -> {};

    /** Is called with a part's place in its request before that part of a large file is sent. */
    volatile IntConsumer beforePart = position -> {};

    private final Actions actions;

    /** The lines continue the section of the task T. */
    RunningConnector(Path folder, String... lines) throws IOException {
        in = Files.createDirectories(folder.resolve("in"));
        out = Files.createDirectories(folder.resolve("out"));
        Config config = Config.read(
                Files.writeString(folder.resolve("test.cfg"), """
                [Server]
                Port=1
                [FetchTasks]
                0=T
                1=Out
                [Out]
                DirectoryPathCSVs=out
                Writable=True
                [T]
                DirectoryPathCSVs=in
                EnableIngestion=True
                IngestPort=1
                TargetUri=%s
                SettleTime=0
                %s
                """.formatted(out, String.join("\n", lines))));
        FileSystemConnector connector = new FileSystemConnector();
        Setup setup = Setup.of(connector, config, Setup.declarations(connector, List.of()), List.of());
        service = new Service(setup, State.tryOpen(folder.resolve("state")).orElseThrow(), this::transport);
        actions = new Actions(service);
    }

    /** Starts the queue, the schedule and the watch. */
    void serve() {
        service.startBackgroundWork(actions.queueHandler());
    }

    Path write(String name, String content) throws IOException {
        Files.createDirectories(in.resolve(name).getParent());
        return Files.writeString(in.resolve(name), content);
    }

    Map<String, String> landed() throws IOException {
        return TwoFolders.filesIn(out);
    }

    void takeTargetDown() {
        beforeCall = method -> {
            if (!method.equals("close")) {
                throw Failure.unavailable("the target is switched off");
            }
        };
    }

    void bringTargetUp() {
        beforeCall = method -> {};
    }

    TaskStatus status() {
        return new StatusReader(service).tasks(Probing.PATIENT).get(0);
    }

    /** Runs a fetch action of the task T to its end. Each parameter is a {@code Name=value}. */
    FetchResult fetch(String action, String... parameters) {
        return ResultXml.read(data(
                "Fetch",
                ObjectArrays.concat(
                        new String[] {"FetchAction=" + action, "Sync=true", "ConfigSection=T"},
                        parameters,
                        String.class)));
    }

    Node data(String action, String... parameters) {
        return ((Reply.Data) call(action, parameters)).node();
    }

    /** The body of an answer that has no envelope. */
    String text(String action, String... parameters) throws IOException {
        try (InputStream body = ((Reply.Raw) call(action, parameters)).body()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    Reply call(String action, String... parameters) {
        Map<String, String> request = new HashMap<>(Map.of("action", action));
        Stream.of(parameters).map(pair -> pair.split("=", 2)).forEach(pair -> request.put(pair[0], pair[1]));
        return actions.actionPort().dispatch(Call.of(request));
    }

    static void await(String what, BooleanSupplier condition) {
        Instant end = Instant.now().plusSeconds(30);
        while (!condition.getAsBoolean()) {
            assertThat(Instant.now()).as("the wait for " + what).isBefore(end);
            Threads.sleep(Duration.ofMillis(20));
        }
    }

    private Transport transport(Task sender) {
        Transport real = InProcessTransport.to(service.receiver()).open(sender);
        return Reflection.newProxy(Transport.class, (proxy, method, arguments) -> {
            beforeCall.accept(method.getName());
            if (method.getName().equals("sendParts")) {
                List<?> parts = (List<?>) arguments[2];
                arguments[2] =
                        Lists.transform(IntStream.range(0, parts.size()).boxed().toList(), position -> {
                            beforePart.accept(position);
                            return parts.get(position);
                        });
            }
            Object result = Forwarding.call(method, real, arguments);
            afterCall.accept(method.getName());
            return result;
        });
    }

    @Override
    public void close() {
        service.close();
    }
}
