package org.longshore.hadoop.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.longshore.config.Config;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Value;
import org.longshore.hadoop.HadoopConnector;
import org.longshore.receive.LandSettings;
import org.longshore.spi.Environment;
import org.longshore.task.Tally;
import org.longshore.task.Task;
import org.longshore.task.Throttle;

/**
 * What every map task of a job needs to know. It holds no secret: the job carries delegation tokens.
 *
 * @param owner names the job's folder, its tag in YARN, and its temporary files
 * @param settings the task's, as they are written
 * @param rate the bytes a second for each map task, or 0
 */
record Briefing(
        String owner,
        String folder,
        String task,
        String configFile,
        Map<String, Line> settings,
        List<String> ownFiles,
        long rate) {
    private static final String KEY = "longshore.briefing";

    /** A value, with the folder that its relative paths start from. */
    record Line(String text, String folder) {}

    static Briefing of(Task task, String owner, JobFolder folder, int maps) {
        Settings settings = task.settings();
        Map<String, Line> lines = new TreeMap<>();
        Stream.concat(new HadoopConnector().settings().stream(), Setting.declaredIn(LandSettings.class).stream())
                .forEach(setting -> settings.written(setting)
                        .ifPresent(value -> lines.put(
                                setting.name(),
                                new Line(value.text(), value.folder().toString()))));
        long whole = settings.get(Throttle.RATE);
        long rate = Stream.of(whole == 0 ? 0 : Math.max(1, whole / maps), settings.get(MapReduceSettings.BANDWIDTH))
                .filter(cap -> cap > 0)
                .min(Comparator.naturalOrder())
                .orElse(0L);
        return new Briefing(
                owner,
                folder.path().toString(),
                task.name(),
                settings.config().file().toString(),
                lines,
                task.ownFiles(),
                rate);
    }

    // Base64, because Hadoop expands ${...} in values, and a folder may be named so.
    void storeIn(Configuration job) {
        job.set(KEY, Base64.getEncoder().encodeToString(Json.LINES.toJson(this).getBytes(UTF_8)));
    }

    static Briefing from(Configuration job) {
        return Json.LINES.fromJson(new String(Base64.getDecoder().decode(job.get(KEY)), UTF_8), Briefing.class);
    }

    Task openTask(Configuration job) throws IOException {
        Config config = Config.empty(Path.of(configFile));
        for (Map.Entry<String, Line> setting : settings.entrySet()) {
            Line line = setting.getValue();
            config = config.with(task, new Value(setting.getKey(), line.text(), "the job", Path.of(line.folder())));
        }
        Settings section = new Settings(config, task);
        return new Task(
                section,
                HadoopConnector.openForWorker(section, job),
                ownFiles,
                Environment.SYSTEM,
                new Throttle(rate),
                new Tally());
    }
}
