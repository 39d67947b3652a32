package org.longshore.simulation;

/** VersionRetention. {@link TargetRules} lets a version go when its time is over, and no sooner. */
final class RetentionScenario implements Scenario {
    @Override
    public double likelihood(World world) {
        return 0.15;
    }

    @Override
    public void install(World world) {
        world.set("VersionRetention", world.pick("0s", "3600s"));
        world.edits("VersionRetention", "0s", "3600s", "");
    }
}
