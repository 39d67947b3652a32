package org.longshore.receive;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.longshore.spi.Control;
import org.longshore.spi.Probe;
import org.longshore.task.Task;
import org.longshore.wire.Handshake;
import org.longshore.wire.Outcome;
import org.longshore.wire.Report;

/** Lands a large batch of files, named by their paths, somewhere other than in this process. */
public interface Engine {
    /** A connector that has an engine for some of its tasks. */
    interface Provider {
        Optional<Engine> engineOf(Task task);
    }

    /**
     * Documents of one task, each for another location.
     *
     * @param key the same when a request runs again after a restart, so that work under way can be found
     * @param scratch a local folder for files that need not outlive this process
     */
    record Load(String key, List<Order> orders, Path scratch, Report report, Control control) {}

    /**
     * What became of a load.
     *
     * @param outcomes one for each order
     * @param release frees what the engine keeps for a restart; run it once the outcomes are committed
     */
    record Result(List<Outcome> outcomes, Runnable release) {}

    /** The weight from which a batch is worth it, as {@link Handshake#weightOf} counts. */
    long threshold();

    /** Empty if the load is too small to be worth it. */
    Optional<Result> land(Load load);

    /** The step that {@code check} takes for it. */
    Probe probe();
}
