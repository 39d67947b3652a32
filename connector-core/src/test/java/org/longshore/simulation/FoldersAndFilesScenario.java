package org.longshore.simulation;

/** A file takes the name of a folder, and a folder that of a file. */
final class FoldersAndFilesScenario implements Scenario {
    @Override
    public double likelihood(World world) {
        // A folder that holds a marker cannot give way, since only files with a source are taken from it.
        return world.has(MarkersScenario.class)
                        || world.has(FiltersScenario.class)
                        || world.has(TakingSourcesScenario.class)
                ? 0
                : 0.25;
    }

    @Override
    public void install(World world) {
        Producers producers = world.producers;
        String name = World.SOURCE + "/d";
        producers.act(2, path -> {
            boolean wasFile = world.source.files().containsKey(name);
            producers.note("removes", name);
            world.source.unlink(name);
            producers.put(wasFile ? name + "/a" : name, producers.text());
        });
    }
}
