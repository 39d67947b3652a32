package org.longshore.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An operator puts the sender's state back from a backup. The next run must notice that, and reconcile. */
final class OlderStateScenario implements Scenario {
    @Override
    public double likelihood(World world) {
        // What only the lost state knew cannot be asked for: whose a file is, and what was admitted, taken or owed.
        return Stream.of(
                                OtherWritersScenario.class,
                                TakingSourcesScenario.class,
                                ControlFilesScenario.class,
                                MarkersScenario.class,
                                MountsScenario.class)
                        .anyMatch(world::has)
                ? 0
                : 0.4;
    }

    @Override
    public void install(World world) {
        List<MemoryState.Backup> backups = new ArrayList<>();
        List<Long> times = new ArrayList<>();
        world.betweenRuns(2, () -> {
            if (backups.isEmpty() || world.chance(0.3)) {
                world.timeline.note("operator", "backs up", "the sender's state");
                backups.add(world.sender.backUp());
                times.add(world.timeline.millis());
            } else {
                int chosen = world.random.nextInt(backups.size());
                world.faults.fire("an older state is put back", "backup " + (chosen + 1));
                world.sender.putBack(backups.get(chosen));
                world.model.target.mayBeForgottenSince(times.get(chosen));
            }
        });
    }
}
