package org.longshore.simulation;

import java.util.concurrent.atomic.AtomicBoolean;

/** An operator changes TargetUri. Landed files stay where they are, until a run is asked to move them. */
final class NewTargetUriScenario implements Scenario {
    @Override
    public double likelihood(World world) {
        return 0.15;
    }

    @Override
    public void install(World world) {
        String root = World.TARGET_ORIGIN + World.TARGET;
        world.edits("TargetUri", root + "/1", root + "/2");
        AtomicBoolean remapped = new AtomicBoolean();
        world.betweenRuns(1, () -> {
            remapped.set(true);
            world.sender.syncRemapping();
        });
        TargetRules target = world.model.target;
        // A move that was cut off is finished by a later run.
        target.allowDeletes(delete -> remapped.get()
                && target.landings().stream()
                        .anyMatch(landing -> landing.source().equals(delete.source())
                                && !landing.place().equals(delete.place())));
    }
}
