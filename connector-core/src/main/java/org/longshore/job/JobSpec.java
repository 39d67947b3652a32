package org.longshore.job;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.longshore.config.Config;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Value;
import org.longshore.keep.KeepSettings;
import org.longshore.receive.write.LandSettings;
import org.longshore.spi.Environment;
import org.longshore.spi.Store;
import org.longshore.task.Tally;
import org.longshore.task.Task;
import org.longshore.task.Throttle;

/**
 * What every worker of a job needs to know. It holds no secret, because others may be able to read it.
 *
 * @param owner names the job's temporary files
 * @param settings the task's, as they are written
 * @param rate the bytes a second for each worker, or 0
 */
record JobSpec(
        String owner, String task, String configFile, Map<String, Line> settings, List<String> ownFiles, long rate) {
    /** A value, with the folder that its relative paths start from. */
    record Line(String text, String folder) {}

    static JobSpec of(Task task, String owner, List<Setting<?>> ofConnector, long rate) {
        Settings settings = task.settings();
        List<Setting<?>> ofCore = List.of(
                LandSettings.ON_CONFLICT,
                LandSettings.SOURCE_DIRECTORIES,
                LandSettings.FORCED_MODE,
                KeepSettings.VERSION_RETENTION);
        Map<String, Line> lines = new TreeMap<>();
        for (Setting<?> setting : Iterables.concat(ofConnector, ofCore)) {
            settings.written(setting)
                    .ifPresent(value -> lines.put(
                            setting.name(),
                            new Line(value.text(), value.folder().toString())));
        }
        return new JobSpec(owner, task.name(), settings.config().file().toString(), lines, task.ownFiles(), rate);
    }

    Task openTask(Function<Settings, Store> opener) {
        Config config = Config.empty(Path.of(configFile));
        for (Map.Entry<String, Line> setting : settings.entrySet()) {
            Line line = setting.getValue();
            config = config.with(task, new Value(setting.getKey(), line.text(), "the job", Path.of(line.folder())));
        }
        Settings section = new Settings(config, task);
        Environment environment = Environment.SYSTEM;
        return new Task(
                section,
                opener.apply(section),
                ownFiles,
                environment,
                new Throttle(rate, environment),
                new Tally(environment));
    }
}
