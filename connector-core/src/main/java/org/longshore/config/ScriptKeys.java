package org.longshore.config;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The keys that the tasks' scripts may read for themselves. A script is looked into only when that is asked. */
public final class ScriptKeys {
    /** An item of a setting that is a program with access to the config. */
    public interface Script {
        /** The texts in it that could name a key. Its relative paths start at the folder. */
        Set<String> texts(Path folder);
    }

    private final Config config;
    private final List<Setting<?>> declared;
    private final Map<String, Set<String>> byTask = new HashMap<>();

    public ScriptKeys(Config config, List<Setting<?>> declared) {
        this.config = config;
        this.declared = declared;
    }

    /** A task's own section is asked of that task's scripts, and any other of all. */
    public boolean isRead(String section, String key) {
        List<String> tasks = config.tasks();
        boolean shared = tasks.stream().noneMatch(section::equalsIgnoreCase);
        return tasks.stream()
                .filter(task -> shared || task.equalsIgnoreCase(section))
                .map(task -> byTask.computeIfAbsent(task, this::textsOf))
                .anyMatch(texts -> texts.contains(key) || texts.contains(key.replaceFirst("(?<=\\D)[0-9]+$", "")));
    }

    private Set<String> textsOf(String task) {
        Set<String> texts = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        declared.stream()
                .flatMap(setting -> itemsOf(new Settings(config, task), setting))
                .filter(Script.class::isInstance)
                .forEach(script -> texts.addAll(((Script) script).texts(config.folder())));
        return texts;
    }

    private static Stream<?> itemsOf(Settings task, Setting<?> setting) {
        try {
            return task.find(setting).orElse(null) instanceof List<?> items ? items.stream() : Stream.empty();
        } catch (ConfigException reportedWithItsOwnLine) {
            return Stream.empty();
        }
    }
}
