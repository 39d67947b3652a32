package org.longshore.filesystem;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.longshore.cli.Main;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.longshore.config.Value;
import org.longshore.spi.Connector;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.spi.Namespace;
import org.longshore.spi.Store;

public final class FileSystemConnector implements Connector {
    static final Setting<List<Path>> ROOTS =
            Setting.of(Scope.TASK, "DirectoryPathCSVs", Type.PATH.list(), "", "The task's root folders.");
    static final Setting<Boolean> WRITABLE = Setting.of(
            Scope.TASK,
            "Writable",
            Type.BOOLEAN,
            "False",
            "Whether requests may insert, update and delete in the roots.");

    public static void main(String[] arguments) {
        Main.run(new FileSystemConnector(), arguments);
    }

    @Override
    public String name() {
        return "filesystem";
    }

    @Override
    public List<Setting<?>> settings() {
        return Setting.declaredIn(FileSystemConnector.class);
    }

    @Override
    public Optional<Setting<List<Path>>> localRoots() {
        return Optional.of(ROOTS);
    }

    @Override
    public List<String> schemes() {
        return List.of("", "file");
    }

    @Override
    public Map<String, String> settingsFor(String uri, Settings task) {
        String path = uri.replaceFirst("(?i)^file:(//(localhost)?)?(?=/)", "");
        if (uri.matches("(?is)file://(?!/|localhost/).*")) {
            throw new IllegalArgumentException("a file URI names no host; write it as file:///srv/docs, or as a path");
        }
        // With a final slash, a name may end in a backslash or a space.
        return Map.of(ROOTS.name(), Value.quoted(task.config().folder().resolve(path) + "/"));
    }

    @Override
    public Store open(Settings task) {
        List<Location> roots =
                task.get(ROOTS).stream().map(LocalFiles::location).distinct().toList();
        if (roots.isEmpty()) {
            throw task.problem(ROOTS, "name at least one folder");
        }
        return new DiskStore(new Namespace("", roots, false), task.get(WRITABLE));
    }
}
