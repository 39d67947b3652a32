package org.longshore.runtime.reload;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.longshore.config.Value;
import org.longshore.lua.Step;
import org.longshore.runtime.Setup;
import org.longshore.runtime.pair.Ends;
import org.longshore.task.Task;

/**
 * For each task by key, a digest of all that it works by: its settings wherever they are written, the keys that its
 * scripts may read, and the scripts and other files that the settings name. Comments and the order of lines do not count.
 */
public record Fingerprints(Map<String, String> byTask) {
    /** It reads the files now, so call it as the config is loaded. */
    public static Fingerprints of(Setup setup) {
        return new Fingerprints(
                setup.tasks().stream().collect(Collectors.toUnmodifiableMap(Task::key, task -> of(task, setup))));
    }

    /** Where a task's target is in this process, a change at that end is a change of the task. */
    private static String of(Task task, Setup setup) {
        String own = of(task, setup.declared());
        return setup.hasBothEnds() && Setup.sends(task)
                ? own + of(setup.task(Ends.targetOf(task.name())), setup.declared())
                : own;
    }

    private static String of(Task task, List<Setting<?>> declared) {
        Settings settings = task.settings();
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.put("", task.name() + " " + task.namespace().describe());
        for (Setting<?> setting : declared) {
            if (setting.scope() == Scope.TASK || (setting.scope() == Scope.INGESTION && Setup.sends(task))) {
                settings.written(setting).ifPresent(value -> values.put(setting.name(), describe(setting, value)));
            }
        }
        // What is left are families such as Hadoop.*, and the keys of scripts.
        for (String section : Scope.TASK.searchOrder(task.name())) {
            settings.config().values(section).stream()
                    .filter(value -> !value.key().matches("(?i)[0-9]+|Number"))
                    .filter(value -> declared.stream()
                            .noneMatch(setting -> !setting.name().endsWith(".*") && setting.isNamed(value.key())))
                    .forEach(value -> values.putIfAbsent(value.key(), value.text()));
        }
        return DigestUtils.sha256Hex(new Gson().toJson(values));
    }

    private static String describe(Setting<?> setting, Value value) {
        Stream<Path> files = Stream.empty();
        if (setting.type().equals(Type.PATH)) {
            files = Stream.of(Type.PATH.read(value));
        } else if (setting.type().equals(Step.LIST)) {
            files = Step.LIST.read(value).stream()
                    .flatMap(step -> step instanceof Step.Script script ? Stream.of(script.file()) : Stream.empty());
        }
        return value.text() + files.map(Fingerprints::contentOf).toList();
    }

    /** Of a folder, such as HadoopConfDirectory, the XML files count. */
    private static String contentOf(Path path) {
        try {
            if (!Files.isDirectory(path)) {
                return Files.isRegularFile(path) ? DigestUtils.sha256Hex(Files.readAllBytes(path)) : "";
            }
            try (Stream<Path> files = Files.list(path)) {
                return files.filter(file -> file.toString().endsWith(".xml") && Files.isRegularFile(file))
                        .sorted()
                        .map(Fingerprints::contentOf)
                        .collect(Collectors.joining());
            }
        } catch (IOException reportedWhereItIsUsed) {
            return "";
        }
    }
}
