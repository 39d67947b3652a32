package org.longshore.hadoop.pack;

import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;

/** Whether and how a Hadoop task packs small files. */
public final class PackSettings {
    private static final long LARGEST_MEMBER = 8 << 20;

    static final Setting<Format> FORMAT = Setting.of(
            Scope.TASK,
            "Pack",
            Type.of("SequenceFile, Tar", Format::named),
            "",
            "Packs small files into containers of this format. By default every file stands on its own.");
    static final Setting<Long> SIZE_LIMIT = Setting.of(
            Scope.TASK,
            "PackFileSizeMaximum",
            Type.BYTES.map(PackSettings::sizeLimit),
            "1MB",
            "Files smaller than this, which is at most 8MB, are packed. With 0, no new file is, but those in containers are still found.");
    static final Setting<Long> PACK_SIZE =
            Setting.of(Scope.TASK, "PackSize", Type.BYTES, "128MB", "The most bytes of files in a new container.");
    static final Setting<Boolean> COMPRESS = Setting.of(
            Scope.TASK,
            "PackCompress",
            Type.BOOLEAN,
            "False",
            "Whether containers are compressed: a SequenceFile by blocks, a tar file with gzip.");

    private PackSettings() {}

    public static boolean isOn(Settings task) {
        return task.find(FORMAT).isPresent();
    }

    private static long sizeLimit(long bytes) {
        if (bytes > LARGEST_MEMBER) {
            throw new IllegalArgumentException("expected at most 8MB; larger files gain little from packing");
        }
        return bytes;
    }
}
