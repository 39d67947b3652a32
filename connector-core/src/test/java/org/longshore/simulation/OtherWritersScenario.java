package org.longshore.simulation;

import static org.longshore.simulation.MemoryDisk.parentOf;

/** Other programs create, overwrite and remove files at the target. What they write must stay: promise 5. */
final class OtherWritersScenario implements Scenario {
    @Override
    public void install(World world) {
        world.atAnyMoment(3, () -> {
            String place = World.TARGET + "/1" + world.producers.anyName().substring(World.SOURCE.length());
            if (world.target.files().containsKey(parentOf(place))) {
                return;
            }
            if (world.target.files().containsKey(place) && world.chance(0.5)) {
                world.faults.fire("another program removes a copy", place);
                world.target.unlink(place);
            } else {
                String content = TargetRules.FOREIGN + world.producers.text();
                world.faults.fire("another program writes at the target", place + " = " + Timeline.quote(content));
                world.target.write(world.target.create(place, 0644), content);
            }
            world.model.target.accept(place);
        });
        if (world.chance(0.3)) {
            world.edits("IngestOverwrite", "True", "");
        }
    }
}
