package org.longshore.runtime.job;

import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;
import org.longshore.receive.Operation;
import org.longshore.spi.Control;
import org.longshore.wire.Count;
import org.longshore.wire.FetchResult;
import org.longshore.wire.Report;

/** One run of a fetch action. */
public final class Job {
    private final String token;
    private final String key;
    private final String action;
    private final Consumer<FetchResult> keeper;
    private final Instant started;
    private final Control control = new Control();
    private final Report report;
    private volatile boolean outdated;

    Job(String token, String key, String action, Instant started, Consumer<FetchResult> keeper) {
        this.started = started;
        this.token = token;
        this.key = key;
        this.action = action;
        this.keeper = keeper;
        report = new Report(
                switch (action) {
                    case "Insert" -> Set.of(Count.INSERTED);
                    case "Delete" -> Set.of(Count.DELETED);
                    case "Synchronize" ->
                        Set.of(Count.SEEN, Count.ADDED, Count.UPDATED, Count.DELETED, Count.UNCHANGED);
                    default -> Set.of();
                });
    }

    public String token() {
        return token;
    }

    public String action() {
        return action;
    }

    public Instant started() {
        return started;
    }

    public Control control() {
        return control;
    }

    public Report report() {
        return report;
    }

    /** Whether it was stopped because a reload changed its task. Its request then starts again under the new config. */
    public boolean isOutdated() {
        return outdated;
    }

    void stopAsOutdated() {
        if (!control.isStopped()) {
            outdated = true;
            control.stop();
        }
    }

    /** This job as the receiver sees it. */
    public Operation operation() {
        return new Operation(key, report, control, this::commit);
    }

    /** Commits the result so far. From here on, a restart does not run the action again. */
    void commit() {
        keeper.accept(report.result());
    }
}
