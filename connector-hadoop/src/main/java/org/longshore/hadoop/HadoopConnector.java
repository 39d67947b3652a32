package org.longshore.hadoop;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.longshore.cli.Main;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.hadoop.mapreduce.MapReduceEngine;
import org.longshore.hadoop.mapreduce.MapReduceSettings;
import org.longshore.hadoop.pack.PackSettings;
import org.longshore.hadoop.pack.PackedStore;
import org.longshore.receive.Engine;
import org.longshore.spi.Connector;
import org.longshore.spi.Store;
import org.longshore.task.Task;

public final class HadoopConnector implements Connector, Engine.Provider {
    /** One login for each task, because Hadoop keeps a client for each login that has submitted a job. */
    private final Map<String, Cluster> forJobs = new ConcurrentHashMap<>();

    public static void main(String[] arguments) {
        Main.run(new HadoopConnector(), arguments);
    }

    @Override
    public String name() {
        return "hadoop";
    }

    @Override
    public List<Setting<?>> settings() {
        return Setting.declaredIn(HadoopSettings.class, PackSettings.class, MapReduceSettings.class);
    }

    @Override
    public Store open(Settings task) {
        return open(task, new Credentials.Configured(task));
    }

    /** For a map task, which has its job's configuration and tokens. */
    public static Store openForWorker(Settings task, Configuration job) throws IOException {
        return open(task, new Credentials.Inherited(job, UserGroupInformation.getCurrentUser()));
    }

    @Override
    public Optional<Engine> engineOf(Task task) {
        Settings settings = task.settings();
        return settings.get(MapReduceSettings.ENGINE) == MapReduceSettings.Kind.MAPREDUCE
                ? Optional.of(new MapReduceEngine(
                        task,
                        forJobs.computeIfAbsent(
                                task.name(),
                                absent -> new Cluster(
                                        new Credentials.Configured(settings),
                                        settings.get(HadoopSettings.ROOT).fileSystem()))))
                : Optional.empty();
    }

    private static Store open(Settings task, Credentials credentials) {
        HadoopStore plain = new HadoopStore(task, credentials);
        Store packed = PackedStore.over(plain, task);
        Optional<Codec> codec = task.find(HadoopSettings.COMPRESS);
        if (codec.isPresent() && packed.packer().isPresent()) {
            throw task.problem(HadoopSettings.COMPRESS, "a task with Pack compresses with PackCompress=True instead");
        }
        if (task.get(MapReduceSettings.ENGINE) == MapReduceSettings.Kind.MAPREDUCE) {
            if (packed.packer().isPresent()) {
                throw task.problem(
                        MapReduceSettings.ENGINE,
                        "a task with Pack cannot use it, because one process must own a folder's containers");
            }
            if (!plain.namespace().origin().startsWith("hdfs:")) {
                throw task.problem(
                        MapReduceSettings.ENGINE,
                        "it needs an hdfs:// root, because WebHDFS cannot flush a worker's receipts");
            }
        }
        return codec.isPresent() ? new CompressedStore(plain, codec.get()) : packed;
    }
}
