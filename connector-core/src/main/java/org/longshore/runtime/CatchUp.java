package org.longshore.runtime;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.longshore.ledger.Runs;
import org.longshore.runtime.probe.ProbeResult;
import org.longshore.runtime.probe.Probing;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.xml.StoredXml;

/** Runs a scheduled task as soon as the outage that cut its last run short is over, so that its files do not wait a day. */
final class CatchUp {
    private final Service service;
    private final Set<String> seenDown = ConcurrentHashMap.newKeySet();

    CatchUp(Service service) {
        this.service = service;
    }

    /** Call it every few seconds. It waits for no probe. */
    void look() {
        for (Task task : service.setup().tasks()) {
            if (service.scheduler().nextRun(task).isPresent() && lastRunMetAnOutage(task)) {
                var unused = service.probes().ask(task, Probing.RECENT).thenAccept(ends -> hear(task, ends));
            } else {
                seenDown.remove(task.key());
            }
        }
    }

    /** Only a change from down to up starts a run, or a failure that no probe can see would start one after another. */
    private void hear(Task task, ProbeResult ends) {
        if (!ends.areUp()) {
            seenDown.add(task.key());
        } else if (seenDown.remove(task.key())) {
            service.scheduler().runNow(task);
        }
    }

    private boolean lastRunMetAnOutage(Task task) {
        return new Runs(service.state().database())
                .latest(task.key(), 1).stream()
                        .filter(run -> !run.result().isEmpty())
                        .anyMatch(
                                run -> StoredXml.readRun(run.result()).counts().of(Count.UNAVAILABLE) > 0);
    }
}
