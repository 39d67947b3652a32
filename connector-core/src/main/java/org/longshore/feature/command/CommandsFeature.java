package org.longshore.feature.command;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.longshore.config.Config;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.longshore.config.Value;
import org.longshore.send.hook.Feature;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;
import org.longshore.spi.Connector;
import org.longshore.spi.Location;
import org.longshore.state.Outbox;
import org.longshore.task.Task;

/** Declares the settings that run programs. */
public final class CommandsFeature implements Feature {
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
    static final Setting<Duration> TIMEOUT = Setting.of(
            Scope.TASK,
            "CommandTimeout",
            Type.DURATION,
            "1h",
            "How long Command or OnFinishCommand may take before it is ended, with all that it started.");

    /** An output is complete when it appears, has no other writer, and is removed once it has landed. */
    private static final Map<String, String> IMPLIED = Map.of(
            "SettleTime", "0",
            "DeleteAfterIngest", "True",
            "RemovalDelay", "0",
            "MoveAfterIngest", "",
            "ControlFile", "",
            "ControlCheck", "",
            "Watch", "False");

    @Override
    public List<Setting<?>> settings() {
        return List.of(ON_FINISH, COMMAND, TIMEOUT);
    }

    @Override
    public boolean makesSources(Settings task) {
        return !task.all(COMMAND).isEmpty();
    }

    @Override
    public Config complete(Config config, Connector connector, Path stateFolder) {
        Config complete = config;
        for (String task : config.tasks()) {
            Settings settings = new Settings(config, task);
            if (makesSources(settings)) {
                Map<String, String> implied = new TreeMap<>(IMPLIED);
                implied.put(rootsSetting(settings, connector), "output/" + Location.nameFor(task));
                for (Map.Entry<String, String> value : implied.entrySet()) {
                    complete = complete.with(task, new Value(value.getKey(), value.getValue(), "Command", stateFolder));
                }
            }
        }
        return complete;
    }

    private static String rootsSetting(Settings task, Connector connector) {
        String roots = connector
                .localRoots()
                .orElseThrow(() -> task.problem(COMMAND, "only the file-system connector runs a Command"))
                .name();
        if (task.config()
                .find(task.section(), roots)
                .filter(value -> !value.text().isEmpty())
                .isPresent()) {
            throw task.problem(
                    COMMAND, "a task has a Command or " + roots + ", not both; did you mean OnFinishCommand?");
        }
        return roots;
    }

    @Override
    public List<RunHooks> start(RunServices run) {
        Task task = run.task();
        ProgramRunner programs = new ProgramRunner(task, run.scratch(), run.reporter(), run.control());
        List<RunHooks> hooks = new ArrayList<>();
        if (makesSources(task.settings())) {
            hooks.add(new CommandSource(programs, run.options().deletes(), run.ledger(), run.effects()));
        }
        if (!task.settings().all(ON_FINISH).isEmpty()) {
            hooks.add(new FinishCommand(
                    programs, new Outbox(run.ledger().database(), task.key(), "manifest"), run.effects()));
        }
        return hooks;
    }
}
