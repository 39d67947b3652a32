package org.longshore.runtime;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.longshore.keep.Area;
import org.longshore.keep.Areas;
import org.longshore.keep.KeepSettings;
import org.longshore.ledger.History;
import org.longshore.ledger.Runs;
import org.longshore.receive.Receiver;
import org.longshore.runtime.queue.ActionQueue;
import org.longshore.runtime.queue.QueueSettings;
import org.longshore.spi.Failure;
import org.longshore.state.ReceiptLog;
import org.longshore.state.State;
import org.longshore.task.Task;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Samples the throughput, sweeps orphaned temporary files, and expires trash, versions, history and finished actions. */
record Housekeeping(
        Setup setup, State state, Receiver receiver, ActionQueue queue, Throughput throughput, CatchUp catchUp) {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);
    private static final Duration OFTEN = Duration.ofSeconds(2);
    private static final Duration SELDOM = Duration.ofMinutes(10);

    void start(ScheduledExecutorService timer) {
        every(timer, Throughput.PACE, throughput::sample);
        every(timer, OFTEN, receiver::sweep);
        every(timer, OFTEN, receiver::flush);
        every(timer, OFTEN, catchUp::look);
        every(timer, paceFor(setup.settings().get(QueueSettings.RESULT_RETENTION)), queue::expire);
        every(
                timer,
                paceFor(setup.settings().get(ServiceSettings.HISTORY_RETENTION)),
                () -> expireHistory(setup, state));
        for (Task task : setup.tasks()) {
            if (task.store().isWritable()) {
                expire(timer, task, Area.Kind.TRASH, task.settings().get(KeepSettings.TRASH_RETENTION));
                // A sending task's VersionRetention is for its target.
                if (!Setup.sends(task)) {
                    task.settings()
                            .find(KeepSettings.VERSION_RETENTION)
                            .ifPresent(retention -> expire(timer, task, Area.Kind.VERSIONS, retention));
                }
            }
        }
    }

    /** For a process that ends with its work. What it cannot tidy now is left for the next one. */
    <T> T around(ScheduledExecutorService timer, Supplier<T> work) {
        // What a killed run has left goes first, since the next files may need its space.
        attempt(timer, receiver::sweep);
        every(timer, OFTEN, receiver::sweep);
        every(timer, OFTEN, receiver::flush);
        T result = work.get();
        attempt(timer, receiver::sweep);
        for (Task task : setup.tasks()) {
            if (task.store().isWritable()) {
                Duration retention = task.settings().get(KeepSettings.TRASH_RETENTION);
                attempt(timer, () -> new Areas(state.database()).expire(task, Area.Kind.TRASH, "", retention));
            }
        }
        return result;
    }

    // Each round walks all that is kept, so a long retention gets few of them.
    private void expire(ScheduledExecutorService timer, Task task, Area.Kind kind, Duration retention) {
        every(
                timer,
                Collections.max(List.of(paceFor(retention), retention.dividedBy(100))),
                () -> new Areas(state.database()).expire(task, kind, "", retention));
    }

    static void expireHistory(Setup setup, State state) {
        Instant cutOff = setup.environment().now().minus(setup.settings().get(ServiceSettings.HISTORY_RETENTION));
        new History(state.database()).expire(cutOff);
        new Runs(state.database()).expire(cutOff);
        new ReceiptLog(state.database()).expire(cutOff);
    }

    private static Duration paceFor(Duration retention) {
        return Collections.max(List.of(OFTEN, Collections.min(List.of(SELDOM, retention.dividedBy(2)))));
    }

    private static void every(ScheduledExecutorService timer, Duration pause, Runnable chore) {
        var unused =
                timer.scheduleWithFixedDelay(() -> attempt(timer, chore), 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static void attempt(ScheduledExecutorService timer, Runnable chore) {
        try {
            chore.run();
        } catch (RuntimeException e) {
            if (!timer.isShutdown()) {
                LOG.warn("housekeeping will be tried again: {}", e instanceof Failure ? e.getMessage() : e.toString());
            }
        }
    }
}
