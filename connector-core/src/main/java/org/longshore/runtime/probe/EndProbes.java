package org.longshore.runtime.probe;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.longshore.config.ConfigException;
import org.longshore.config.Setting;
import org.longshore.config.Times;
import org.longshore.config.Value;
import org.longshore.feature.Features;
import org.longshore.plan.SyncSettings;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;
import org.longshore.wire.Transport;
import org.longshore.wire.TransportSettings;

/** Asks each task's storage for its roots, and its target for a handshake. Nothing is asked while nobody wants to know. */
public final class EndProbes {
    private record Roots(Optional<String> problem, List<Location> lost) {}

    private final Transport.Factory transports;
    private final Map<String, SharedProbe<Roots>> storages = new ConcurrentHashMap<>();
    private final Map<Object, SharedProbe<Optional<String>>> targets = new ConcurrentHashMap<>();

    public EndProbes(Transport.Factory transports) {
        this.transports = transports;
    }

    /** It returns at once, so that many tasks can be probed together. The result comes within the patience. */
    public CompletableFuture<ProbeResult> ask(Task task, Probing probing) {
        String silent = " has not answered in " + Times.describe(probing.patience());
        CompletableFuture<Roots> storage = storages.computeIfAbsent(
                        task.key(), key -> new SharedProbe<>(task.environment()))
                .ask(
                        () -> rootsOf(task),
                        probing,
                        new Roots(
                                Optional.of("its storage" + silent),
                                task.namespace().roots()));
        CompletableFuture<Optional<String>> target = sends(task)
                ? targets.computeIfAbsent(targetOf(task), key -> new SharedProbe<>(task.environment()))
                        .ask(() -> greet(task), probing, Optional.of("its target" + silent))
                : CompletableFuture.completedFuture(Optional.empty());
        return storage.thenCombine(target, (roots, problem) -> new ProbeResult(roots.problem(), roots.lost(), problem));
    }

    private static boolean sends(Task task) {
        return task.settings().get(SyncSettings.ENABLED);
    }

    /** Tasks that reach one connector in the same way share a probe. */
    private static Object targetOf(Task task) {
        return task.settings().find(TransportSettings.PORT).isEmpty()
                ? task.key()
                : Setting.declaredIn(TransportSettings.class).stream()
                        .map(setting -> task.settings().written(setting).map(Value::text))
                        .toList();
    }

    private static Roots rootsOf(Task task) {
        // A target's root is created by its first file, and a Command's by its first run.
        boolean mustExist = (sends(task) || !task.store().isWritable()) && !Features.ALL.makesSources(task.settings());
        Map<Location, String> lost = new LinkedHashMap<>();
        for (Location root : task.namespace().roots()) {
            try {
                if (task.store().stat(root).isEmpty() && mustExist) {
                    lost.put(root, task.reference(root) + " does not exist");
                }
            } catch (Failure failure) {
                lost.put(root, failure.getMessage());
            }
        }
        return new Roots(lost.values().stream().findFirst(), List.copyOf(lost.keySet()));
    }

    private Optional<String> greet(Task task) {
        try (Transport target = transports.open(task)) {
            target.handshake();
            return Optional.empty();
        } catch (Failure | ConfigException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
