package org.longshore.hadoop.mapreduce;

import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.longshore.config.Settings;
import org.longshore.hadoop.Cluster;
import org.longshore.spi.Engine;
import org.longshore.spi.Failure;
import org.longshore.spi.Probe;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a batch as a map-only job. */
public record MapReduceEngine(Settings task, Cluster cluster) implements Engine {
    private static final Logger LOG = LoggerFactory.getLogger("log.insert");

    @Override
    public long threshold() {
        return task.get(MapReduceSettings.THRESHOLD);
    }

    @Override
    public void run(Load load) {
        new JobRun(cluster, new JobPlan(task, load, load.items()), load).toItsEnd();
    }

    @Override
    public void release(String loadId) {
        try {
            cluster.call(
                    "remove the job's folder", fs -> JobFolder.of(fs, loadId).remove());
        } catch (Failure failure) {
            LOG.warn("{}: {}", task.section().toUpperCase(Locale.ROOT), failure.getMessage());
        }
    }

    @Override
    public Probe probe() {
        return new Probe(
                "engine",
                () -> cluster.call("prepare a job in the home folder", fs -> {
                    JobFolder trial = JobFolder.of(fs, UUID.randomUUID().toString());
                    trial.prepare(List.of());
                    trial.remove();
                    if (Runner.isLocal(fs.getConf())) {
                        return "large batches run in this process, because mapred-site.xml does not set mapreduce.framework.name=yarn";
                    }
                    try (YarnRunner yarn = new YarnRunner(new Configuration(fs.getConf()), fs.getUri())) {
                        return yarn.describe(task.find(MapReduceSettings.QUEUE).orElse(""));
                    }
                }));
    }
}
