package org.longshore.simulation;

/** A Lua script that drops some files and fails on others. Neither lands, and neither stops another file. */
final class ScriptScenario implements Scenario {
    private static final String SCRIPT = """
            function handler(config, document, params)
                local reference = document:getReference()
                if reference:find("/broken$") then error("a simulated mistake") end
                document:setReference((reference:gsub("^mem://source/in", config:getValue("FILES", "TargetUri"))))
                return not reference:find("/dropped$")
            end
            """;

    @Override
    public double likelihood(World world) {
        // Each run compiles the script, which is slow. A file that always fails holds back every marker.
        return world.has(MarkersScenario.class) ? 0 : 0.05;
    }

    @Override
    public void install(World world) {
        Model model = world.model;
        world.set("IngestActions", "Lua:" + world.sender.writeFile("script.lua", SCRIPT));
        world.producers.addNames("dropped", "broken");
        model.leaveOut(file -> file.path.endsWith("/dropped"));
        model.mayWait(file -> file.path.endsWith("/broken"));
        model.target.onLanding(landing -> model.require(
                !landing.place().endsWith("/dropped") && !landing.place().endsWith("/broken"),
                () -> landing.place() + " has landed against the script"));
    }
}
