package org.longshore.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/**
 * The least that any program does which lands whole files with Hadoop's client: it writes each under a temporary name,
 * sets its time and renames it. It has no ledger, checksum, script or second process, so Longshore cannot be faster.
 */
public final class BareCopier {
    private static final int WRITERS = 32;
    private static final int BUFFER = 256 * 1024;

    static final Map<String, String> TUNING = Map.of(
            "dfs.client.block.write.locateFollowingBlock.initial.delay.ms",
            "10",
            "dfs.client.block.write.locateFollowingBlock.retries",
            "12",
            "dfs.client-write-packet-size",
            "262144",
            "dfs.client.write.max-packets-in-flight",
            "8");

    private BareCopier() {}

    /** The argument is the cluster. It reads a source folder and a target as a line each, and answers when they are copied. */
    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        Configuration tuned = new Configuration();
        TUNING.forEach(tuned::set);
        ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
        try (FileSystem hdfs = FileSystem.newInstance(URI.create(args[0]), tuned);
                BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String source; (source = requests.readLine()) != null; ) {
                for (Future<Boolean> copied : writers.invokeAll(copies(hdfs, Path.of(source), requests.readLine()))) {
                    copied.get();
                }
                System.out.println("copied");
            }
        } finally {
            writers.shutdownNow();
        }
    }

    private static List<Callable<Boolean>> copies(FileSystem hdfs, Path source, String target) throws IOException {
        try (Stream<Path> all = Files.walk(source)) {
            return all.filter(Files::isRegularFile)
                    .<Callable<Boolean>>map(file -> () -> copy(hdfs, file, target + "/" + source.relativize(file)))
                    .toList();
        }
    }

    private static boolean copy(FileSystem hdfs, Path file, String target) throws IOException {
        var temporary = new org.apache.hadoop.fs.Path(target + ".tmp");
        byte[] buffer = new byte[(int) Math.min(BUFFER, Files.size(file) + 1)];
        try (InputStream in = Files.newInputStream(file);
                OutputStream out = hdfs.create(temporary, false)) {
            for (int count; (count = in.read(buffer)) > 0; ) {
                out.write(buffer, 0, count);
            }
        }
        hdfs.setTimes(temporary, Files.getLastModifiedTime(file).toMillis(), -1);
        return hdfs.rename(temporary, new org.apache.hadoop.fs.Path(target));
    }
}
