package org.longshore.receive.write;

import java.nio.file.Path;
import java.util.List;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Type;
import org.longshore.lua.Step;

/** How a task takes inserts and deletes. */
public final class LandSettings {
    public enum OnConflict {
        REPLACE,
        SKIP,
        FAIL
    }

    public static final Setting<OnConflict> ON_CONFLICT = Setting.of(
                    Scope.TASK,
                    "OnConflict",
                    Type.oneOf(OnConflict.class),
                    "Replace",
                    "What a direct Insert does when other content is at its reference. A request may choose Skip or Fail.")
            .orByRequest();
    public static final Setting<List<Path>> SOURCE_DIRECTORIES = Setting.of(
            Scope.TASK,
            "InsertSourceDirectories",
            Type.PATH.list(),
            "",
            "Folders that file and tempfile inserts may read from.");
    public static final Setting<Integer> FORCED_MODE = Setting.of(
            Scope.TASK,
            "ForcePermissions",
            Type.of("octal mode", LandSettings::mode),
            "",
            "The mode that new files get in place of their source's, such as 644. It is the one way to land a file wider than its source.");
    public static final Setting<Integer> WRITERS = Setting.of(
            Scope.CONNECTOR, "InsertThreads", Type.integer(1, 256), "32", "How many small files are written at once.");

    public static final Setting<List<Step>> ACTIONS = Setting.of(
                    Scope.TASK,
                    "InsertActions",
                    Step.LIST,
                    "",
                    "Steps run in order on each document before it is inserted. For a sync's documents they may change fields, but not the reference. A request may add META steps.")
            .orByRequest();

    private LandSettings() {}

    private static int mode(String text) {
        if (!text.matches("0?[4-7][0-7]{2}")) {
            throw new IllegalArgumentException("expected three octal digits that let the owner read, such as 644");
        }
        return Integer.parseInt(text, 8);
    }
}
