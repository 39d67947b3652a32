package org.longshore.simulation;

import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Promise 12, end to end: restore gives back what had landed at each moment when a run had reported no trouble. */
final class RestoresScenario implements Scenario {
    @Override
    public double likelihood(World world) {
        // These destroy copies, or the record of when they landed.
        return Stream.of(
                                RetentionScenario.class,
                                OtherWritersScenario.class,
                                PowerCutsScenario.class,
                                OlderStateScenario.class,
                                DriftingClocksScenario.class)
                        .anyMatch(world::has)
                ? 0
                : 0.5;
    }

    @Override
    public void install(World world) {
        Model model = world.model;
        NavigableMap<Instant, Map<String, String>> moments = new TreeMap<>();
        world.betweenRuns(3, () -> {
            if (Model.isGreen(world.sender.sync())) {
                moments.put(
                        world.senderMachine.now(),
                        model.history.current().stream()
                                .filter(file -> file.from < model.run().began()
                                        && model.target.copyOf(file).isPresent()
                                        && !model.isLeftOut(file))
                                .collect(Collectors.toMap(
                                        file -> file.path, file -> file.content, (one, other) -> one, TreeMap::new)));
            }
        });
        world.betweenRuns(
                1,
                () -> world.sender
                        .restore(null)
                        .forEach((path, content) -> model.require(
                                !model.history.of(path, content).isEmpty(),
                                () -> "promise 1: " + path + " is restored with content that it never had")));
        world.atTheEnd(() -> moments.forEach((time, expected) -> {
            Map<String, String> restored = world.sender.restore(time);
            expected.forEach((path, content) -> model.require(
                    // A file whose delete was held can stand where a later file needs a folder.
                    content.equals(restored.get(path))
                            || restored.keySet().stream().anyMatch(other -> TargetRules.collide(other, path)),
                    () -> "promise 12: " + path + " is restored as " + restored.get(path) + ", but was "
                            + Timeline.quote(content)));
        }));
    }
}
