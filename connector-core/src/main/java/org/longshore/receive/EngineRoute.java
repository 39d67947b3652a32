package org.longshore.receive;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.longshore.keep.Areas;
import org.longshore.task.Task;
import org.longshore.wire.Insert;
import org.longshore.wire.Outcome;

/** Hands those documents of one Insert that suit it to their task's engine. */
final class EngineRoute {
    private final Function<Task, Optional<Engine>> engines;
    private final Areas areas;
    private final Path scratch;
    private final Operation job;
    private final List<Runnable> releases = new ArrayList<>();

    EngineRoute(Function<Task, Optional<Engine>> engines, Areas areas, Path scratch, Operation job) {
        this.areas = areas;
        this.engines = engines;
        this.scratch = scratch;
        this.job = job;
    }

    /** The outcomes of the orders that an engine took, under the keys of those orders. */
    Map<Integer, Outcome> land(Map<Integer, Order> orders) {
        Map<Task, Map<Integer, Order>> byTask = new LinkedHashMap<>();
        orders.forEach((position, order) ->
                byTask.computeIfAbsent(order.task(), absent -> new TreeMap<>()).put(position, order));
        Map<Integer, Outcome> outcomes = new HashMap<>();
        byTask.forEach((task, own) -> engines.apply(task)
                .filter(engine -> suit(own.values()))
                .flatMap(engine -> engine.land(new Engine.Load(
                        job.key() + " " + task.key(), List.copyOf(own.values()), scratch, job.report(), job.control())))
                .ifPresent(result -> {
                    Iterator<Outcome> each = result.outcomes().iterator();
                    own.keySet().forEach(position -> outcomes.put(position, each.next()));
                    releases.add(result.release());
                    areas.discover(
                            task,
                            own.values().stream()
                                    .filter(Order::mayReplace)
                                    .map(order -> order.location().parent())
                                    .collect(Collectors.toSet()));
                }));
        return outcomes;
    }

    /** An engine lands in any order and removes no source. */
    private static boolean suit(Collection<Order> orders) {
        return orders.stream()
                        .allMatch(order -> order.insert().source() instanceof Insert.ByPath file && !file.temporary())
                && orders.stream().map(Order::location).distinct().count() == orders.size();
    }

    /** Call it once the job's report has every outcome. */
    void release() {
        if (!releases.isEmpty()) {
            job.commit().run();
            releases.forEach(Runnable::run);
        }
    }
}
