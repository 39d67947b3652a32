package org.longshore.simulation;

/** Files of over a mebibyte, which neither side holds in memory. They are rare here, because they are slow. */
final class LargeFilesScenario implements Scenario {
    private static final String PADDING = ".".repeat(1 << 20);

    @Override
    public double likelihood(World world) {
        return 0.02;
    }

    @Override
    public void install(World world) {
        world.producers.act(
                3, path -> world.producers.put(path, world.producers.text() + PADDING + world.producers.text()));
    }
}
