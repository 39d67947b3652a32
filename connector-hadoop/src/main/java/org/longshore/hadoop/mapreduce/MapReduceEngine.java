package org.longshore.hadoop.mapreduce;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.longshore.hadoop.Cluster;
import org.longshore.receive.Engine;
import org.longshore.spi.Failure;
import org.longshore.spi.Probe;
import org.longshore.task.Task;
import org.longshore.wire.Handshake;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a batch as a job if it is large enough, and reads its outcomes. */
public record MapReduceEngine(Task task, Cluster cluster) implements Engine {
    private static final Logger LOG = LoggerFactory.getLogger("log.insert");

    @Override
    public long threshold() {
        return task.settings().get(MapReduceSettings.THRESHOLD);
    }

    @Override
    public Optional<Result> land(Load load) {
        // Not the connector's own id, or its sweep after a restart would take the running job's temporary files.
        String owner = DigestUtils.sha256Hex(load.key()).substring(0, 16);
        JobPlan plan =
                new JobPlan(task, owner, load.orders().stream().map(Item::of).toList());
        // A sync that has not read its files relies on the logbooks, however few those files are.
        if (plan.items().stream().noneMatch(Item::isUnread)
                && plan.items().stream()
                                .mapToLong(item -> Handshake.weightOf(item.size()))
                                .sum()
                        < threshold()) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Result(new JobRun(cluster, plan, load).toItsEnd(), () -> release(owner)));
        } finally {
            load.report().activity("");
            load.report().doneElsewhere(0);
        }
    }

    private void release(String owner) {
        try {
            cluster.call(
                    "remove the job's folder", fs -> JobFolder.of(fs, owner).remove());
        } catch (Failure failure) {
            LOG.warn("{}: {}", task.key(), failure.getMessage());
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
                        return yarn.describe(
                                task.settings().find(MapReduceSettings.QUEUE).orElse(""));
                    }
                }));
    }
}
