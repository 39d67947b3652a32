package org.longshore.feature.duplicates;

import java.util.List;
import org.longshore.config.Scope;
import org.longshore.config.Setting;
import org.longshore.config.Type;
import org.longshore.ledger.Ledger;
import org.longshore.send.hook.Feature;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;
import org.longshore.state.Database;

/** Declares SkipDuplicates. Its table, {@code digest}, is part of the state's first format, so it is always there. */
public final class DuplicatesFeature implements Feature {
    private static final Setting<Boolean> SKIP = Setting.of(
            Scope.TASK,
            "SkipDuplicates",
            Type.BOOLEAN,
            "False",
            "Whether content that this task has already landed, by SHA-256, is left out.");

    @Override
    public List<Setting<?>> settings() {
        return List.of(SKIP);
    }

    @Override
    public Ledger.Observer observer(Database database) {
        return new Digests(database);
    }

    @Override
    public List<RunHooks> start(RunServices run) {
        return run.task().settings().get(SKIP)
                ? List.of(new Duplicates(
                        run.task(),
                        run.options().isWhole(),
                        run.features(),
                        run.ledger(),
                        run.reporter(),
                        run.control()))
                : List.of();
    }
}
