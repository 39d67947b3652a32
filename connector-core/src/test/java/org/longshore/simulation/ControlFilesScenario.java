package org.longshore.simulation;

import java.time.Duration;
import org.apache.commons.codec.digest.DigestUtils;
import org.longshore.simulation.TargetRules.Change;

/** ControlFile and ControlCheck. A control file lets in one content of its data, and lands after it. */
final class ControlFilesScenario implements Scenario {
    private static final String SUFFIX = ".done";

    static boolean isControl(String path) {
        return path.endsWith(SUFFIX);
    }

    @Override
    public void install(World world) {
        world.set("ControlFile", "{name}" + SUFFIX);
        if (world.chance(0.4)) {
            world.set("ControlCheck", "md5");
        }
        Model model = world.model;
        world.producers.act(20, path -> writeControl(world, path));
        model.target.onLanding(landing -> judge(model, landing));
        model.mayWait(file -> isControl(file.path) ? !hasLanded(world, dataOf(file.path)) : !isAdmitted(world, file));
        world.whenCalm(() -> {
            world.pass(Duration.ofSeconds(2));
            model.history.current().stream()
                    .filter(file -> !isControl(file.path))
                    .forEach(file -> world.producers.perform(() -> writeControl(world, file.path)));
        });
    }

    private static void writeControl(World world, String data) {
        MemoryDisk.Node file = world.source.files().get(data);
        if (file != null) {
            world.producers.put(data + SUFFIX, DigestUtils.md5Hex(file.content) + " " + world.producers.text());
        }
    }

    private static String dataOf(String control) {
        return control.substring(0, control.length() - SUFFIX.length());
    }

    private static boolean hasLanded(World world, String data) {
        return world.model.history.current().stream()
                .anyMatch(file -> file.path.equals(data)
                        && !world.model.isLeftOut(file)
                        && world.model.target.copyOf(file).isPresent());
    }

    private static boolean isAdmitted(World world, SourceHistory.Stay data) {
        MemoryDisk.Node control = world.source.files().get(data.path + SUFFIX);
        return control != null && control.content.startsWith(DigestUtils.md5Hex(data.content));
    }

    private static void judge(Model model, Change landing) {
        String source = landing.source();
        if (isControl(source)) {
            model.require(
                    landing.run().isOn("SkipDuplicates")
                            || model.target.landings().stream()
                                    .anyMatch(earlier -> earlier.source().equals(dataOf(source))),
                    () -> source + " has landed before its data");
        } else if (model.history.of(source).findAny().isPresent()) {
            model.require(
                    model.history
                            .of(source + SUFFIX)
                            .anyMatch(control ->
                                    control.until > landing.run().began() && admits(model, control, landing)),
                    () -> source + " has landed, but no control file admits that content");
        }
    }

    private static boolean admits(Model model, SourceHistory.Stay control, Change landing) {
        if (landing.run().settings().containsKey("ControlCheck")) {
            return control.content.startsWith(DigestUtils.md5Hex(landing.content()));
        }
        return model.target.landings().stream()
                .noneMatch(earlier -> earlier.source().equals(landing.source())
                        && !earlier.content().equals(landing.content())
                        && earlier.run().began() > control.from
                        && earlier.time() < control.until);
    }
}
