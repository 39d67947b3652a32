package org.longshore.feature.removal;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Settings;
import org.longshore.config.Type;
import org.longshore.ledger.Ledger;
import org.longshore.ledger.RootMove;
import org.longshore.send.hook.Feature;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;
import org.longshore.spi.Failure;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.spi.Source;
import org.longshore.spi.Trait;
import org.longshore.state.Database;
import org.longshore.task.Task;

/** Declares what becomes of a source once it has landed: it stays, is removed, or is moved to an archive. */
public final class SourceRemovalFeature implements Feature {
    private static final Setting<Boolean> DELETE_AFTER = Setting.of(
            Scope.TASK,
            "DeleteAfterIngest",
            Type.BOOLEAN,
            "False",
            "Whether a source is removed once the target has it on disk.");
    private static final Setting<String> MOVE_AFTER = Setting.of(
            Scope.TASK,
            "MoveAfterIngest",
            Type.TEXT,
            "",
            "A folder, on the source's file system, that a source is moved to once the target has it on disk.");
    static final Setting<Duration> DELAY = Setting.of(
            Scope.TASK,
            "RemovalDelay",
            Type.DURATION,
            "1d",
            "How long a source that was removed or moved is still watched, in case a program has it open. A removed one takes its space until then.");

    @Override
    public List<Setting<?>> settings() {
        return List.of(DELETE_AFTER, MOVE_AFTER, DELAY);
    }

    @Override
    public void validate(Task task) {
        Settings settings = task.settings();
        if (settings.find(MOVE_AFTER).isPresent() && settings.get(DELETE_AFTER)) {
            throw settings.problem(
                    MOVE_AFTER, "a source cannot be both moved and deleted; remove this or DeleteAfterIngest");
        }
        if (takesSources(settings) && !task.has(Trait.RENAME)) {
            throw settings.problem(
                    settings.get(DELETE_AFTER) ? DELETE_AFTER : MOVE_AFTER,
                    "this kind of storage cannot rename a file, so bytes that a producer is still writing could be lost; remove this setting");
        }
    }

    @Override
    public List<String> tables() {
        return Removals.TABLES;
    }

    @Override
    public Ledger.Observer observer(Database database) {
        return new Ledger.Observer() {
            @Override
            public void rootMoved(RootMove move) {
                move.rewrite("removal", "source");
                move.rewrite("removal", "archived");
            }
        };
    }

    @Override
    public List<String> tablesThatOutlastARestore() {
        return List.of("removal");
    }

    @Override
    public boolean takesSources(Settings task) {
        return task.get(DELETE_AFTER) || task.find(MOVE_AFTER).isPresent();
    }

    @Override
    public List<Location> privateFolders(Settings task, Source source) {
        return archive(task, source).stream().toList();
    }

    /** It runs for every task, because one that no longer takes its sources away may still have some to watch. */
    @Override
    public List<RunHooks> start(RunServices run) {
        RemovedSources removed =
                new RemovedSources(run.task(), run.scratch(), run.ledger(), run.reporter(), run.control());
        return List.of(new SourceRemoval(
                run.task(),
                run.policy(),
                run.options().isWhole(),
                removed,
                run.ledger(),
                run.reporter(),
                run.effects()));
    }

    /** The folder that MoveAfterIngest names. */
    static Optional<Location> archive(Settings task, Source source) {
        return task.find(MOVE_AFTER).map(folder -> {
            try {
                return source.traits().has(Trait.LOCAL)
                        ? LocalFiles.location(task.config()
                                .folder()
                                .resolve(LocalFiles.path(folder))
                                .normalize())
                        : source.namespace().unconfined().locate(folder);
            } catch (Failure elsewhere) {
                throw task.problem(MOVE_AFTER, "expected a folder on the source's own file system");
            }
        });
    }
}
