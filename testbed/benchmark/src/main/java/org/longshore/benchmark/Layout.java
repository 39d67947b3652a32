package org.longshore.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.longshore.tools.demo.Parallel;
import org.longshore.tools.demo.ReadBack;

/** How files lie in HDFS, and so how to read them back. */
enum Layout {
    PLAIN,
    PACKED;

    /** Fails unless the target holds the source's files, byte for byte, and no others. Returns how many. */
    long check(Cluster cluster, Path source, String target) throws IOException {
        ReadBack found = this == PLAIN
                ? ReadBack.compare(source, cluster.uri(), target)
                : unpack(cluster.files(), source, target);
        if (!found.differences().isEmpty()) {
            throw Run.failure(found.describeDifferences());
        }
        return found.identical();
    }

    private static ReadBack unpack(FileSystem hdfs, Path source, String target) throws IOException {
        Set<String> unmatched = Collections.synchronizedSet(new HashSet<>());
        try (Stream<Path> files = Files.walk(source)) {
            files.filter(Files::isRegularFile).forEach(file -> unmatched.add(target + "/" + source.relativize(file)));
        }
        int expected = unmatched.size();
        List<String> differences = new ArrayList<>();
        Parallel.map(
                        List.copyOf(ReadBack.filesUnder(hdfs, target).values()),
                        file -> compare(hdfs, file, source, target, unmatched))
                .forEach(differences::addAll);
        unmatched.forEach(name -> differences.add("missing: " + name));
        return new ReadBack(expected - differences.size(), differences);
    }

    private static List<String> compare(
            FileSystem hdfs, FileStatus file, Path source, String target, Set<String> unmatched) throws IOException {
        String name = file.getPath().getName();
        if (name.matches("\\..*\\.index")) {
            return List.of();
        }
        if (!name.matches("pack-.*\\.seq")) {
            return List.of("not a container: " + file.getPath());
        }
        List<String> differences = new ArrayList<>();
        try (var members = new SequenceFile.Reader(hdfs.getConf(), SequenceFile.Reader.file(file.getPath()))) {
            Text key = new Text();
            BytesWritable value = new BytesWritable();
            while (members.next(key, value)) {
                String path = key.toString();
                if (!unmatched.remove(path)) {
                    differences.add("extra: " + path);
                } else if (!Arrays.equals(
                        value.copyBytes(), Files.readAllBytes(source.resolve(path.substring(target.length() + 1))))) {
                    differences.add("altered: " + path);
                }
            }
        }
        return differences;
    }
}
