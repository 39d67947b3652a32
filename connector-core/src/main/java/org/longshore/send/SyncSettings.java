package org.longshore.send;

import java.time.Duration;
import java.util.List;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.longshore.lua.Step;

/** Where a task sends its files, and how carefully. */
public final class SyncSettings {
    public static final Setting<Boolean> ENABLED = Setting.of(
            Scope.INGESTION,
            "EnableIngestion",
            Type.BOOLEAN,
            "False",
            "Whether the task sends its files to another connector.");
    static final Setting<String> INGESTER_TYPE = Setting.of(
            Scope.INGESTION,
            "IngesterType",
            Type.of("Connector", SyncSettings::ingesterType),
            "Connector",
            "The kind of target. Only Connector is supported.");
    public static final Setting<List<Step>> ACTIONS = Setting.of(
                    Scope.INGESTION,
                    "IngestActions",
                    Step.LIST,
                    "",
                    "Steps run in order on each document before it is sent, such as META:Team=ops,Lua:script.lua. A request may add META steps.")
            .orByRequest();
    static final Setting<Transfer> TRANSFER = Setting.of(
            Scope.INGESTION,
            "IngestTransfer",
            Type.oneOf(Transfer.class),
            "Stream",
            "Stream sends the bytes. Path sends each file's path, for a target that has it in InsertSourceDirectories or InsertSourceUris, and reads it itself.");
    public static final Setting<Boolean> OVERWRITE = Setting.of(
            Scope.INGESTION,
            "IngestOverwrite",
            Type.BOOLEAN,
            "False",
            "Whether a sync may replace files that it did not land, where the target's OnConflict allows it.");
    static final Setting<Boolean> DELETES = Setting.of(
            Scope.INGESTION,
            "IngestEnableDeletes",
            Type.BOOLEAN,
            "False",
            "False makes the task an archive: a file that leaves the source stays at the target, and replaced content is kept as a version. True makes it a mirror: both go to the trash.");
    static final Setting<Boolean> KEEP_DATASTORE = Setting.of(
            Scope.TASK,
            "SynchronizeKeepDatastore",
            Type.BOOLEAN,
            "True",
            "With False, every run offers every file, and deletes none.");
    public static final Setting<Integer> PRIORITY = Setting.of(
                    Scope.INGESTION,
                    "IngestPriority",
                    Type.integer(-1_000_000, 1_000_000),
                    "",
                    "If set, each document gets it as the field AUTN_PRIORITY.")
            .orByRequest();
    public static final Setting<Boolean> SOURCE_FIELDS = Setting.of(
            Scope.INGESTION,
            "IngestSourceConnectorFields",
            Type.BOOLEAN,
            "False",
            "Whether each document gets the fields source_connector_run_id and source_connector_server_id.");
    public static final Setting<Integer> BATCH_SIZE = Setting.of(
                    Scope.INGESTION,
                    "IngestBatchSize",
                    Type.integer(1, 10_000),
                    "",
                    "The most documents in one request. By default, what the target asks for.")
            .orByRequest();
    static final Setting<Integer> IN_FLIGHT = Setting.of(
            Scope.INGESTION, "IngestThreads", Type.integer(1, 64), "4", "How many requests are in flight at once.");
    static final Setting<Duration> RETRY_TIMEOUT = Setting.of(
                    Scope.INGESTION,
                    "IngestRetryTimeout",
                    Type.DURATION,
                    "5m",
                    "How long a run waits for a target that was up and went away.")
            .orByRequest();
    public static final Setting<Duration> SETTLE_TIME = Setting.of(
            Scope.TASK,
            "SettleTime",
            Type.DURATION,
            "2s",
            "How long a file must have been still. A run waits this long once, then defers the file.");
    static final Setting<Integer> MAX_DELETION = Setting.of(
            Scope.TASK,
            "MaxDeletionPercentage",
            Type.integer(0, 100),
            "50",
            "A run that would delete more of a root's files, and over 10 of them, deletes none.");
    static final Setting<Boolean> DELETE_AFTER = Setting.of(
            Scope.TASK,
            "DeleteAfterIngest",
            Type.BOOLEAN,
            "False",
            "Whether a source is removed once the target has it on disk.");
    static final Setting<Duration> REMOVAL_DELAY = Setting.of(
            Scope.TASK,
            "RemovalDelay",
            Type.DURATION,
            "1d",
            "How long a source that was removed or moved is still watched, in case a program has it open. A removed one takes its space until then.");

    static final Setting<Duration> UNFINISHED_WAIT = Setting.of(
            Scope.TASK,
            "UnfinishedWait",
            Type.DURATION,
            "1d",
            "How long a file must have been still if it is named as upload tools name unfinished ones, such as x.filepart.");

    static final Setting<Integer> MAX_ATTEMPTS = Setting.of(
            Scope.TASK,
            "MaxAttempts",
            Type.integer(1, 1_000_000),
            "10",
            "After failing in this many runs, a file is parked until it changes or retry is run.");
    static final Setting<Duration> RETRY_DELAY = Setting.of(
            Scope.TASK,
            "RetryDelay",
            Type.DURATION,
            "1m",
            "The wait after a file's third failure. It doubles with each further one, up to a day.");

    public enum Transfer {
        STREAM,
        PATH
    }

    private SyncSettings() {}

    /** A task that takes its sources away is never one, because its copies are the only ones. */
    static boolean isMirror(Settings task) {
        return task.get(DELETES) && task.get(KEEP_DATASTORE) && !Aftercare.takesSources(task);
    }

    private static String ingesterType(String text) {
        if (!text.equalsIgnoreCase("Connector")) {
            throw new IllegalArgumentException("this type is not supported; use IngesterType=Connector");
        }
        return text;
    }
}
