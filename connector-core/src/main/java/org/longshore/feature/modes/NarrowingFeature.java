package org.longshore.feature.modes;

import java.util.List;
import org.longshore.send.hook.Feature;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;

/** It has no setting, because no copy may ever be wider than its source. */
public final class NarrowingFeature implements Feature {
    @Override
    public List<RunHooks> start(RunServices run) {
        return List.of(
                new Narrowing(
                        run.task(),
                        run.features().modes(run.task()),
                        run.ledger(),
                        run.reporter(),
                        run.target(),
                        run.retryLoop()),
                new OldNames(run));
    }
}
