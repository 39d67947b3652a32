package org.longshore.feature.remap;

import java.util.List;
import org.longshore.send.hook.Feature;
import org.longshore.send.hook.RunHooks;
import org.longshore.send.hook.RunServices;
import org.longshore.state.Outbox;

/** It takes part in every run, because a move that was cut off is finished by the next one. */
public final class RemapFeature implements Feature {
    @Override
    public List<RunHooks> start(RunServices run) {
        return List.of(new OldCopies(
                run.options().remap(),
                new Outbox(run.ledger().database(), run.task().key(), "move"),
                run.ledger(),
                run.reporter(),
                run.target(),
                run.retryLoop()));
    }
}
