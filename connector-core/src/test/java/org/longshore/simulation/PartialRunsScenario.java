package org.longshore.simulation;

import java.util.stream.Stream;

/** Runs of a few names alone, as Watch and retry start them, and dry runs. */
final class PartialRunsScenario implements Scenario {
    @Override
    public double likelihood(World world) {
        return 0.4;
    }

    @Override
    public void install(World world) {
        world.betweenRuns(
                4,
                () -> world.sender.syncOnly(
                        Stream.generate(world.producers::anyName)
                                .limit(3)
                                .distinct()
                                .toList(),
                        world.chance(0.2)));
        world.betweenRuns(2, world.sender::retry);
        if (world.chance(0.3)) {
            world.betweenRuns(1, world.sender::dryRun);
        }
    }
}
