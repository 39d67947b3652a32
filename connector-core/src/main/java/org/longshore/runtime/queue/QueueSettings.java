package org.longshore.runtime.queue;

import java.nio.file.Path;
import java.time.Duration;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Type;

/** The settings under {@code [Fetch]}. */
public final class QueueSettings {
    /** A size, or -1 for no limit. */
    public static final Type<Long> LIMIT = new Type<>(
            "size",
            (text, folder) ->
                    text.equals("-1") ? Long.MAX_VALUE : Type.BYTES.parser().apply(text, folder));

    public static final Setting<Integer> THREADS = Setting.of(
            Scope.QUEUE,
            "MaximumThreads",
            Type.integer(1, 256),
            "4",
            "How many queued actions run at once. Those of one task always run one by one.");
    public static final Setting<Integer> LENGTH = Setting.of(
            Scope.QUEUE,
            "MaxQueueLength",
            Type.integer(1, 1_000_000),
            "10000",
            "How many actions may wait in the queue.");
    public static final Setting<Long> SPOOL_SIZE = Setting.of(
            Scope.QUEUE,
            "MaxSpoolSize",
            LIMIT,
            "32GB",
            "The disk space that received and queued requests may take, or -1 for no limit.");
    public static final Setting<Duration> RESULT_RETENTION = Setting.of(
            Scope.QUEUE,
            "ResultRetention",
            Type.DURATION,
            "1d",
            "How long QueueInfo keeps a finished action. It keeps the newest 10,000 at most.");
    public static final Setting<Path> FAILED_DIRECTORY = Setting.of(
            Scope.QUEUE,
            "FailedDirectory",
            Type.PATH,
            "",
            "Keeps the payload and result of each queued Insert that failed, until you remove them. By default, failed in DatastoreDirectory.");

    private QueueSettings() {}
}
