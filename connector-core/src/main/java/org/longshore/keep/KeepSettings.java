package org.longshore.keep;

import java.time.Duration;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;

/** How long replaced and deleted content is kept. */
public final class KeepSettings {
    public static final Setting<Duration> VERSION_RETENTION = Setting.of(
            Scope.INGESTION,
            "VersionRetention",
            Type.DURATION,
            "",
            "How long an archive keeps earlier versions. By default there is no end, and 0 keeps none. On a target's task, it holds for all its senders.");

    public static final Setting<Duration> TRASH_RETENTION = Setting.of(
            Scope.TASK,
            "TrashRetention",
            Type.DURATION,
            "7d",
            "How long deleted files, and content that a mirror has replaced, stay in the trash.");

    private KeepSettings() {}

    public static boolean keepsNoVersions(Settings task) {
        return task.find(VERSION_RETENTION).filter(Duration::isZero).isPresent();
    }
}
