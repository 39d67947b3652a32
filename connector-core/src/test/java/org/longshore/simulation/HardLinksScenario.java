package org.longshore.simulation;

/** Producers give a file a second name, which is no rename. */
final class HardLinksScenario implements Scenario {
    @Override
    public double likelihood(World world) {
        return world.sourceKind().hasInodes ? 0.15 : 0;
    }

    @Override
    public void install(World world) {
        Producers producers = world.producers;
        producers.act(
                3,
                path -> producers.withFile(path, "links", file -> {
                    String other = producers.anyName();
                    producers.note("to", other);
                    world.source.link(other, file);
                }));
    }
}
