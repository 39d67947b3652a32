package org.longshore.simulation;

import java.util.List;

/** The target loses files that it has not synced to disk. A repair must send them again. */
final class PowerCutsScenario implements Scenario {
    @Override
    public double likelihood(World world) {
        return 0.15;
    }

    @Override
    public void install(World world) {
        world.betweenRuns(1, () -> {
            List<String> lost = world.target.files().keySet().stream()
                    .filter(path -> !world.target.get(path).synced && world.chance(0.5))
                    .toList();
            if (!lost.isEmpty()) {
                world.faults.fire("a power cut loses files at the target", lost);
                lost.forEach(world.target::unlink);
                lost.forEach(world.model.target::accept);
                world.receiverMachine.crash();
            }
        });
    }
}
