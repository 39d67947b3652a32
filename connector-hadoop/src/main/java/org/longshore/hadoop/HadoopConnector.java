package org.longshore.hadoop;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.longshore.cli.Main;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Value;
import org.longshore.hadoop.mapreduce.MapReduceSettings;
import org.longshore.spi.Connector;
import org.longshore.spi.Layers;
import org.longshore.spi.Store;

public final class HadoopConnector implements Connector {

    private static final Layers LAYERS = Layers.with(new SequenceFormat());

    public static void main(String[] arguments) {
        Main.run(new HadoopConnector(), arguments);
    }

    @Override
    public String name() {
        return "hadoop";
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.of(
                        Setting.declaredIn(HadoopSettings.class),
                        LAYERS.settings(),
                        Setting.declaredIn(MapReduceSettings.class))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<String> schemes() {
        return List.of("hdfs", "webhdfs", "swebhdfs");
    }

    @Override
    public void loadLibraries() {
        var unused = ClientLibrary.defaults();
    }

    @Override
    public Map<String, String> settingsFor(String uri, Settings task) {
        return Map.of(
                HadoopSettings.ROOT.name(),
                Value.quoted(ClientConfiguration.qualify(uri, task)),
                HadoopSettings.START.name(),
                "");
    }

    @Override
    public List<Setting<?>> writeSettings() {
        List<Setting<?>> settings = new ArrayList<>(LAYERS.settings());
        settings.addAll(Setting.declaredIn(MapReduceSettings.class));
        settings.addAll(List.of(
                HadoopSettings.REPLICATION,
                HadoopSettings.BLOCK_SIZE,
                HadoopSettings.PERMISSIONS,
                HadoopSettings.OWNER,
                HadoopSettings.GROUP));
        return settings;
    }

    @Override
    public Store open(Settings task) {
        return open(task, new Credentials.Configured(task));
    }

    /** For a map task, which has its job's configuration and tokens. */
    public static Store openForWorker(Settings task, Configuration job, UserGroupInformation user) {
        return open(task, new Credentials.Inherited(job, user));
    }

    private static Store open(Settings task, Credentials credentials) {
        Store store = LAYERS.around(new HadoopStore(task, credentials), task);
        if (task.get(MapReduceSettings.ENGINE) == MapReduceSettings.Kind.MAPREDUCE) {
            if (LAYERS.packs(task)) {
                throw task.problem(
                        MapReduceSettings.ENGINE,
                        "a task with Pack cannot use it, because one process must own a folder's containers");
            }
            if (!task.get(HadoopSettings.ROOT).isNative()) {
                throw task.problem(
                        MapReduceSettings.ENGINE,
                        "it needs an hdfs:// root, because WebHDFS cannot flush a worker's receipts");
            }
        }
        return store;
    }
}
