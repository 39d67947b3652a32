package org.longshore.tools.demo;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/**
 * A byte-for-byte comparison of a folder with its copy in HDFS. It shares no code with the connectors.
 *
 * @param differences one line for each file that is missing, altered or extra
 */
public record ReadBack(long identical, List<String> differences) {
    private static final int CHUNK = 64 * 1024;
    private static final int DIFFERENCES_SHOWN = 10;

    public static ReadBack compare(Path source, String hdfsUri, String landedFolder) throws IOException {
        try (FileSystem hdfs = FileSystem.newInstance(URI.create(hdfsUri), new Configuration())) {
            Map<String, FileStatus> unmatched = Collections.synchronizedMap(filesUnder(hdfs, landedFolder));
            List<Path> files = regularFilesUnder(source);
            List<String> differences = new ArrayList<>(Parallel.map(files, file -> {
                String name = source.relativize(file).toString().replace(":", "%3A");
                FileStatus landed = unmatched.remove(name);
                if (landed == null) {
                    return "missing: " + name;
                }
                return sameBytes(file, hdfs, landed) ? "" : "altered: " + name;
            }));
            differences.removeIf(String::isEmpty);
            long identical = (long) files.size() - differences.size();
            unmatched.keySet().forEach(name -> differences.add("extra: " + name));
            return new ReadBack(identical, List.copyOf(differences));
        }
    }

    /** Every file in an HDFS folder, hidden or not, by its path below that folder. Versions and the trash are left out. */
    public static Map<String, FileStatus> filesUnder(FileSystem hdfs, String folder) throws IOException {
        Map<String, FileStatus> files = new TreeMap<>();
        var root = new org.apache.hadoop.fs.Path(folder);
        if (hdfs.exists(root)) {
            collect(hdfs, root, folder, files);
        }
        return files;
    }

    private static void collect(
            FileSystem hdfs, org.apache.hadoop.fs.Path folder, String top, Map<String, FileStatus> files)
            throws IOException {
        for (var listing = hdfs.listStatusIterator(folder); listing.hasNext(); ) {
            FileStatus entry = listing.next();
            if (entry.isFile()) {
                files.put(entry.getPath().toUri().getPath().substring(top.length() + 1), entry);
            } else if (!entry.getPath().getName().matches("\\.longshore-(versions|trash|ledger|removed).*")) {
                collect(hdfs, entry.getPath(), top, files);
            }
        }
    }

    public String describeDifferences() {
        return differences.stream()
                .limit(DIFFERENCES_SHOWN)
                .collect(Collectors.joining("\n    ", "%,d differ, such as:\n    ".formatted(differences.size()), ""));
    }

    private static List<Path> regularFilesUnder(Path source) throws IOException {
        List<Path> files = new ArrayList<>();
        Files.walkFileTree(source, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile()) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            /** What cannot be read cannot have landed, so it shows as missing. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException cause) {
                files.add(file);
                return FileVisitResult.CONTINUE;
            }
        });
        return files;
    }

    private static boolean sameBytes(Path file, FileSystem hdfs, FileStatus landed) throws IOException {
        try (InputStream original = Files.newInputStream(file);
                InputStream copy = hdfs.open(landed.getPath())) {
            byte[] chunk;
            do {
                chunk = original.readNBytes(CHUNK);
                if (!Arrays.equals(chunk, copy.readNBytes(CHUNK))) {
                    return false;
                }
            } while (chunk.length == CHUNK);
            return true;
        }
    }
}
