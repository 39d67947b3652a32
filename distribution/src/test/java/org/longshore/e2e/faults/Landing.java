package org.longshore.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.longshore.e2e.harness.Containers;
import org.longshore.e2e.harness.HdfsFolder;
import org.longshore.tools.demo.ReadBack;

/** How the reader and the read-back see the target. Only this type knows whether a document is a file or a member. */
final class Landing implements AutoCloseable {
    private final HdfsFolder folder;
    private final FileSystem client;
    /** The length of each member of each container that the last listing saw. */
    private Map<Container, Map<String, Long>> containers = Map.of();

    /** A rewritten container keeps its name, but not its id. */
    private record Container(Path path, long id) {}

    Landing(HdfsFolder folder) throws IOException {
        Configuration settings = new Configuration();
        settings.setInt("ipc.client.connect.max.retries", 0);
        // A second try looks the path up again, and could join the halves of two whole files.
        settings.setInt("dfs.client.max.block.acquire.failures", 0);
        this.folder = folder;
        this.client = FileSystem.newInstance(URI.create(folder.uri()), settings);
    }

    /** The length of each document, by name. Like Hive and Spark, it passes over hidden files. */
    Map<String, Long> list() throws IOException {
        Map<String, Long> lengths = new HashMap<>();
        Map<Container, Map<String, Long>> seen = new HashMap<>();
        list(new Path(folder.path()), "", lengths, seen);
        containers = seen;
        Set<String> packed = new HashSet<>();
        seen.values()
                .forEach(members -> members.forEach((name, length) -> {
                    assertThat(packed.add(name))
                            .as("%s is in only one container", name)
                            .isTrue();
                    lengths.putIfAbsent(name, length);
                }));
        return lengths;
    }

    private void list(Path parent, String prefix, Map<String, Long> lengths, Map<Container, Map<String, Long>> seen)
            throws IOException {
        FileStatus[] children;
        try {
            children = client.listStatus(parent, child -> !child.getName().startsWith("."));
        } catch (FileNotFoundException absent) {
            return;
        }
        for (FileStatus child : children) {
            String name = prefix + child.getPath().getName();
            if (child.isDirectory()) {
                list(child.getPath(), name + "/", lengths, seen);
            } else if (Containers.isContainer(name)) {
                Container container = new Container(child.getPath(), ((HdfsFileStatus) child).getFileId());
                seen.put(container, containers.containsKey(container) ? containers.get(container) : lengths(container));
            } else {
                lengths.put(name, child.getLen());
            }
        }
    }

    private Map<String, Long> lengths(Container container) throws IOException {
        Map<String, Long> lengths = new HashMap<>();
        Containers.members(client, container.path())
                .forEach((path, bytes) ->
                        lengths.put(path.substring(folder.path().length() + 1), (long) bytes.length));
        return lengths;
    }

    /** Empty if there is no such document. An IOException means that HDFS gave no answer. */
    Optional<byte[]> read(String name) throws IOException {
        Optional<byte[]> file = readFile(name);
        if (file.isPresent()) {
            return file;
        }
        // A member that outgrows its container lands on its own first, so it can slip between the two looks.
        Optional<byte[]> member = readMember(name);
        return member.isPresent() ? member : readFile(name);
    }

    private Optional<byte[]> readFile(String name) throws IOException {
        try (InputStream file = client.open(folder.file(name))) {
            return Optional.of(file.readAllBytes());
        } catch (FileNotFoundException absent) {
            return Optional.empty();
        }
    }

    private Optional<byte[]> readMember(String name) throws IOException {
        for (Map.Entry<Container, Map<String, Long>> container : containers.entrySet()) {
            if (container.getValue().containsKey(name)) {
                try {
                    return Optional.ofNullable(
                            Containers.members(client, container.getKey().path())
                                    .get(folder.path() + "/" + name));
                } catch (FileNotFoundException emptied) {
                    return Optional.empty();
                }
            }
        }
        return Optional.empty();
    }

    /** Every hidden file, but for one index beside each container. */
    List<String> temporaryFiles() throws IOException {
        Set<String> names = folder.names();
        Set<String> unclaimed = new HashSet<>(names);
        return names.stream()
                .filter(name -> new Path(name).getName().startsWith("."))
                .filter(name -> !name.endsWith(".index") || !unclaimed.remove(containerOf(name)))
                .toList();
    }

    private static String containerOf(String index) {
        return index.replaceFirst("\\.(pack-.*)\\.[^.]+\\.index$", "$1");
    }

    ReadBack compareWith(java.nio.file.Path originals) throws IOException {
        ReadBack files = ReadBack.compare(originals, folder.hdfs().uri(), folder.path());
        // That comparison knows nothing of containers, so each member must account for one of its missing files.
        List<String> differences = new ArrayList<>(files.differences());
        long identical = files.identical();
        for (String container : Containers.in(folder)) {
            differences.removeIf(line ->
                    line.equals("extra: " + container) || containerOf(line).equals("extra: " + container));
            for (Map.Entry<String, byte[]> member :
                    Containers.members(client, folder.file(container)).entrySet()) {
                String name = member.getKey().substring(folder.path().length() + 1);
                if (!differences.remove("missing: " + name)) {
                    differences.add("dead member: " + name);
                } else if (Arrays.equals(member.getValue(), Files.readAllBytes(originals.resolve(name)))) {
                    identical++;
                } else {
                    differences.add("altered: " + name);
                }
            }
        }
        return new ReadBack(identical, differences);
    }

    @Override
    public void close() throws IOException {
        client.close();
    }
}
