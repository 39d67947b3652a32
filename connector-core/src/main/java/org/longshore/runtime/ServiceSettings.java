package org.longshore.runtime;

import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.io.FilenameUtils;
import org.longshore.config.Config;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.longshore.runtime.queue.QueueSettings;

/** Settings of the connector as a whole. */
public final class ServiceSettings {

    public static final Setting<Integer> PORT = Setting.of(Scope.SERVER, "Port", Type.PORT, "", "The action port.");
    public static final Setting<String> HOST =
            Setting.of(Scope.SERVER, "ExplicitHost", Type.TEXT, "127.0.0.1", "The address to listen on.");
    public static final Setting<Long> LARGEST_REQUEST = Setting.of(
            Scope.SERVER,
            "MaxFileUploadSize",
            QueueSettings.LIMIT,
            "8GB",
            "The largest request, or -1 for no limit. The file bytes of a sync do not count.");
    public static final Setting<Integer> SERVICE_PORT = Setting.of(
            Scope.SERVICE,
            "ServicePort",
            Type.PORT,
            "",
            "A second port, for Stop and GetStatus. By default there is none.");
    public static final Setting<Path> STATE = Setting.of(
            Scope.CONNECTOR,
            "DatastoreDirectory",
            Type.PATH,
            "",
            "Holds the ledger and the queue. By default state/NAME, for a config file NAME.cfg.");
    static final Setting<Duration> HISTORY_RETENTION = Setting.of(
            Scope.CONNECTOR, "HistoryRetention", Type.DURATION, "30d", "How long each document's events are kept.");

    public static final Setting<Path> BACKUPS = Setting.of(
            Scope.CONNECTOR,
            "BackupDirectory",
            Type.PATH,
            "",
            "The folder that BackupServer writes in and RestoreServer reads from. Without it, both are refused.");

    private ServiceSettings() {}

    public static Path stateFolder(Config config) {
        String name = FilenameUtils.getBaseName(config.file().toString());
        return Settings.of(config)
                .find(STATE)
                .orElseGet(() -> config.folder().resolve("state").resolve(name));
    }
}
