package org.longshore.send;

import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.longshore.spi.Location;
import org.longshore.spi.Trait;
import org.longshore.task.Task;

/** The settings that add steps to a task's sync. */
public final class FlowSettings {
    public static final Setting<Boolean> WATCH = Setting.of(
            Scope.TASK,
            "Watch",
            Type.BOOLEAN,
            "False",
            "Whether serve lands a new or changed file as soon as it has settled. Deletes wait for a scheduled run.");
    static final Setting<ControlName> CONTROL_FILE = Setting.of(
            Scope.TASK,
            "ControlFile",
            Type.of("pattern", ControlName::parse),
            "",
            "The name of a data file's control file, such as CTRL_{name}, {name}.done or {stem}.md5. Each waits for the other, and the data lands first.");
    static final Setting<Algorithm> CONTROL_CHECK = Setting.of(
            Scope.TASK,
            "ControlCheck",
            Type.oneOf(Algorithm.class),
            "",
            "The digest that the control file holds, which the data must match.");
    static final Setting<String> SUCCESS_MARKER = Setting.of(
            Scope.TASK,
            "SuccessMarker",
            Type.of("name", FlowSettings::markerName),
            "",
            "An empty file, such as _SUCCESS, that a target folder gets once all that a run had for it has landed.");
    static final Setting<Boolean> SKIP_DUPLICATES = Setting.of(
            Scope.TASK,
            "SkipDuplicates",
            Type.BOOLEAN,
            "False",
            "Whether content that this task has already landed, by SHA-256, is left out.");
    static final Setting<String> MOVE_AFTER = Setting.of(
            Scope.TASK,
            "MoveAfterIngest",
            Type.TEXT,
            "",
            "A folder, on the source's file system, that a source is moved to once the target has it on disk.");
    static final Setting<List<String>> ON_FINISH = Setting.of(
            Scope.TASK,
            "OnFinishCommand",
            Type.TEXT.list(),
            "",
            "A program and its arguments, run after a run that landed something. {manifest} stands for a JSON Lines file of what landed.");
    static final Setting<List<String>> COMMAND = Setting.of(
            Scope.TASK,
            "Command",
            Type.TEXT.list(),
            "",
            "A program and its arguments, for a task with no folder. Each run sends its output as one document.");
    static final Setting<Duration> COMMAND_TIMEOUT = Setting.of(
            Scope.TASK,
            "CommandTimeout",
            Type.DURATION,
            "1h",
            "How long Command or OnFinishCommand may take before it is ended, with all that it started.");

    enum Algorithm {
        MD5,
        SHA256;

        MessageDigest start() {
            return this == MD5 ? DigestUtils.getMd5Digest() : DigestUtils.getSha256Digest();
        }
    }

    private FlowSettings() {}

    /** Refuses settings that contradict each other. */
    public static void validate(Task task) {
        Settings settings = task.settings();
        if (settings.find(CONTROL_CHECK).isPresent()
                && settings.find(CONTROL_FILE).isEmpty()) {
            throw settings.problem(CONTROL_CHECK, "set ControlFile too, to say where the digest is");
        }
        if (settings.find(MOVE_AFTER).isPresent() && settings.get(SyncSettings.DELETE_AFTER)) {
            throw settings.problem(
                    MOVE_AFTER, "a source cannot be both moved and deleted; remove this or DeleteAfterIngest");
        }
        if (settings.get(WATCH) && (!task.has(Trait.LOCAL) || CommandSource.isUsedBy(settings))) {
            throw settings.problem(WATCH, "only folders on a disk can be watched; use ScheduleRepeatSecs");
        }
    }

    private static String markerName(String text) {
        if (text.contains("/") || !new Location("/" + text).isHiddenFromJobs() || text.matches("\\.\\.?")) {
            throw new IllegalArgumentException(
                    "expected a name that starts with _ or a dot, such as _SUCCESS, so that jobs do not read it as data");
        }
        return text;
    }
}
