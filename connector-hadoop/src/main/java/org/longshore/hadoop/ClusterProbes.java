package org.longshore.hadoop;

import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.QuotaUsage;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.longshore.config.Settings;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Probe;
import org.longshore.spi.Source;

/** The steps of {@code check} that are particular to a cluster. */
record ClusterProbes(Settings task, Cluster cluster, URI uri, Location root) {
    List<Probe> connection() {
        return List.of(
                new Probe("name", this::resolve),
                new Probe(
                        "login",
                        () -> Login.of(task, ClientConfiguration.of(task)).describe()),
                new Probe("NameNode", this::reach));
    }

    List<Probe> capacity() {
        return List.of(new Probe("quota", this::quota));
    }

    static Probe insertSource(Source source) {
        return new Probe("insert sources", () -> {
            String folder = source.namespace().describe();
            if (source.stat(source.namespace().roots().get(0))
                    .filter(Entry::isFolder)
                    .isEmpty()) {
                throw Failure.notFound(folder + " is not a folder; create it, or correct InsertSourceUris");
            }
            return folder + " is there";
        });
    }

    private String resolve() {
        List<String> found = new ArrayList<>();
        for (String host : ClientConfiguration.nameNodes(ClientConfiguration.of(task), uri)) {
            try {
                found.add(host + " is " + InetAddress.getByName(host).getHostAddress());
            } catch (UnknownHostException e) {
                throw HadoopFailures.unknownHost("", host);
            }
        }
        return String.join(", ", found);
    }

    private String reach() {
        return cluster.call("reach " + uri, fs -> {
            fs.getFileStatus(HadoopStore.path(Location.TOP));
            return uri + " answers"
                    + (fs instanceof DistributedFileSystem hdfs && hdfs.setSafeMode(SafeModeAction.GET, true)
                            ? ", in safe mode"
                            : "");
        });
    }

    /** Asking makes the NameNode walk the folder, so those above the root, which may be vast, are left to the write. */
    private String quota() {
        String none = "none on the root itself";
        if (root.equals(Location.TOP)) {
            return none;
        }
        QuotaUsage usage;
        try {
            usage = cluster.call("read the quota of " + root.path(), fs -> fs.getQuotaUsage(HadoopStore.path(root)));
        } catch (Failure failure) {
            return switch (failure.fault()) {
                case UNAVAILABLE -> throw failure;
                case NOT_FOUND, CONFLICT -> none;
                // A Router may have quotas off, and landing needs no answer.
                default -> "not known (" + failure.getMessage() + ")";
            };
        }
        List<String> quotas = new ArrayList<>();
        if (usage.getQuota() >= 0) {
            quotas.add(namesLeft(usage.getQuota() - usage.getFileAndDirectoryCount()));
        }
        if (usage.getSpaceQuota() >= 0) {
            quotas.add(spaceLeft(Math.max(0, usage.getSpaceQuota() - usage.getSpaceConsumed())));
        }
        return quotas.isEmpty() ? none : String.join("; ", quotas);
    }

    private String namesLeft(long names) {
        if (names < 1) {
            throw Failure.denied(root.path() + " has no room for another name; raise its quota, or remove files");
        }
        return root.path() + " has room for " + names + " more names";
    }

    private String spaceLeft(long bytes) {
        Path path = HadoopStore.path(root);
        long reserved = cluster.call(
                "read the block size",
                fs -> task.find(HadoopSettings.BLOCK_SIZE).orElse(fs.getDefaultBlockSize(path))
                        * task.find(HadoopSettings.REPLICATION).orElse((int) fs.getDefaultReplication(path)));
        String left = root.path() + " has " + FileUtils.byteCountToDisplaySize(bytes)
                + " left, and each file being written reserves " + FileUtils.byteCountToDisplaySize(reserved);
        if (bytes < reserved) {
            throw Failure.denied(left + "; raise its space quota, or lower BlockSize");
        }
        return left;
    }
}
