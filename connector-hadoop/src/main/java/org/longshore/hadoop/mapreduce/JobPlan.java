package org.longshore.hadoop.mapreduce;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.ConfigRedactor;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.longshore.spi.Failure;
import org.longshore.task.Task;

/** Turns a batch into a job. */
record JobPlan(Task task, String owner, List<Item> items) {
    /** Leaves out the files that an earlier job for the same request has dealt with. */
    JobPlan remaining(JobFolder folder) throws IOException {
        Set<String> done = Logbook.readAll(folder, "").stream()
                .flatMap(List::stream)
                .filter(line -> line.outcome().isPresent())
                .map(Logbook.Line::reference)
                .collect(Collectors.toSet());
        return new JobPlan(
                task,
                owner,
                items.stream().filter(item -> !done.contains(item.reference())).toList());
    }

    /** Writes the job's input, and returns the job, not yet submitted. */
    Job prepare(JobFolder folder, Configuration cluster) throws IOException {
        List<List<Item>> splits =
                Splits.balance(items, Item::size, task.settings().get(MapReduceSettings.MAPS));
        folder.prepare(splits);

        Job job = Job.getInstance(cluster, "longshore " + task.name());
        Configuration configuration = job.getConfiguration();
        Briefing.of(task, owner, folder, splits.size()).storeIn(configuration);
        task.settings()
                .find(MapReduceSettings.QUEUE)
                .ifPresent(queue -> configuration.set(MRJobConfig.QUEUE_NAME, queue));
        task.settings().find(MapReduceSettings.JAVA_HOME).ifPresent(home -> {
            configuration.set(MRJobConfig.MR_AM_ENV + ".JAVA_HOME", home);
            configuration.set(MRJobConfig.MAP_ENV + ".JAVA_HOME", home);
        });
        configuration.set(MRJobConfig.JOB_TAGS, owner);
        // Reading the input loads every codec that the site lists, and we lack some, such as LZO. It is plain text.
        configuration.set(CommonConfigurationKeys.IO_COMPRESSION_CODECS_KEY, DefaultCodec.class.getName());
        // Others can read a job's configuration, and a worker needs no secret but its tokens.
        ConfigRedactor secrets = new ConfigRedactor(configuration);
        configuration.getPropsWithPrefix("").keySet().stream()
                .filter(key -> !secrets.redact(key, "").isEmpty())
                .forEach(configuration::unset);

        job.setMapperClass(LandingMapper.class);
        job.setNumReduceTasks(0);
        // A second attempt at a slow split would only copy its files twice.
        job.setSpeculativeExecution(false);
        job.setInputFormatClass(TextInputFormat.class);
        TextInputFormat.setInputPaths(job, folder.input());
        TextInputFormat.setMinInputSplitSize(job, Long.MAX_VALUE);
        job.setOutputFormatClass(NullOutputFormat.class);
        TokenCache.obtainTokensForNamenodes(job.getCredentials(), fileSystems(folder), configuration);
        return job;
    }

    /** The target, and each other HDFS that a source is on. */
    private Path[] fileSystems(JobFolder folder) {
        return Stream.concat(
                        Stream.of(folder.path()),
                        items.stream().flatMap(this::clusterOf).distinct().map(Path::new))
                .toArray(Path[]::new);
    }

    private Stream<String> clusterOf(Item item) {
        try {
            return task.store().insertSource(item.source().path()).stream()
                    .map(store -> store.namespace().origin() + "/");
        } catch (Failure reportedWhereItLands) {
            return Stream.empty();
        }
    }
}
