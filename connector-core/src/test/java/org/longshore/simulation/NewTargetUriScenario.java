package org.longshore.simulation;

/** An operator changes TargetUri. Landed files stay where they are, unless a run is asked to remap them. */
final class NewTargetUriScenario implements Scenario {
    @Override
    public double likelihood(World world) {
        return 0.15;
    }

    @Override
    public void install(World world) {
        String root = World.TARGET_ORIGIN + World.TARGET;
        world.edits("TargetUri", root + "/1", root + "/2");
        world.betweenRuns(1, world.sender::syncRemapping);
    }
}
