package org.longshore.hadoop.mapreduce;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import org.longshore.hadoop.HadoopConnector;
import org.longshore.spi.Control;
import org.longshore.spi.Engine;
import org.longshore.spi.JobEvent;
import org.longshore.spi.JobWorker;

/** Lands the files of one split, but for those that an earlier attempt at it has landed. */
public final class LandingMapper extends Mapper<LongWritable, Text, NullWritable, NullWritable> {
    private static final int WRITERS = 4;
    private static final long HEARTBEAT_SECONDS = 10;

    @Override
    public void run(Context context) throws IOException, InterruptedException {
        Configuration job = context.getConfiguration();
        Path path = JobPlan.folderIn(job);
        JobFolder folder = new JobFolder((DistributedFileSystem) path.getFileSystem(job), path);
        TaskAttemptID attempt = context.getTaskAttemptID();
        String split = attempt.getTaskID() + ".";
        Set<String> landed = AttemptLog.readAll(folder, split).stream()
                .flatMap(List::stream)
                .filter(line -> line.landed() != null)
                .map(JobEvent::reference)
                .collect(Collectors.toSet());

        Control control = new Control();
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        JobWorker worker =
                JobWorker.open(JobPlan.specIn(job), task -> HadoopConnector.openForWorker(task, job, user), control);
        ScheduledExecutorService threads = Executors.newScheduledThreadPool(
                WRITERS + 1,
                new ThreadFactoryBuilder()
                        .setNameFormat("map-%d")
                        .setDaemon(true)
                        .build());
        SignOfLife sign = new SignOfLife(context::progress);
        var unused = threads.scheduleAtFixedRate(sign, 0, HEARTBEAT_SECONDS, TimeUnit.SECONDS);
        try (AttemptLog log = new AttemptLog(folder, split + attempt.getId())) {
            Callable<Boolean> writer = () -> {
                for (Engine.Item item = next(context); item != null; item = next(context)) {
                    if (!landed.contains(item.reference())) {
                        worker.land(item, log::enter);
                    }
                }
                return true;
            };
            try {
                for (Future<Boolean> ended : Stream.generate(() -> threads.submit(() -> sign.watching(writer)))
                        .limit(WRITERS)
                        .toList()) {
                    ended.get();
                }
            } catch (ExecutionException e) {
                throw new IOException(e.getCause());
            } finally {
                // The writers remove their temporary files, for which they need the store.
                control.stop();
                threads.shutdown();
                threads.awaitTermination(1, TimeUnit.MINUTES);
            }
        } finally {
            threads.shutdownNow();
            worker.close();
        }
    }

    private synchronized Engine.@Nullable Item next(Context context) throws IOException, InterruptedException {
        return context.nextKeyValue()
                ? Json.LINES.fromJson(context.getCurrentValue().toString(), Engine.Item.class)
                : null;
    }
}
