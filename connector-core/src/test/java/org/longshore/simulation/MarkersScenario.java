package org.longshore.simulation;

import static org.longshore.simulation.MemoryDisk.nameOf;
import static org.longshore.simulation.MemoryDisk.parentOf;

/** SuccessMarker. No file goes into a folder that has its marker, and in the end each folder that is complete has one. */
final class MarkersScenario implements Scenario {
    private static final String NAME = "_SUCCESS";

    @Override
    public void install(World world) {
        Model model = world.model;
        world.set("SuccessMarker", NAME);
        model.target.addOwnName(NAME);
        model.target.onLanding(landing -> model.require(
                nameOf(landing.place()).equals(NAME) || !hasMarker(world, landing.place()),
                () -> landing.place() + " has landed in a folder that has its marker"));
        world.atTheEnd(() -> {
            boolean complete = Model.isGreen(world.sender.sync()) && !world.has(PowerCutsScenario.class);
            for (String place : model.target.places()) {
                model.require(
                        !complete || hasMarker(world, place) || model.target.isForeign(place),
                        () -> "the folder of " + place + " never gets its marker");
            }
        });
    }

    private static boolean hasMarker(World world, String place) {
        return world.target.files().containsKey(parentOf(place) + "/" + NAME);
    }
}
