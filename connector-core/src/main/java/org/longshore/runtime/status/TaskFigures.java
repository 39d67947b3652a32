package org.longshore.runtime.status;

import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.longshore.ledger.Losses;
import org.longshore.ledger.Outstanding;
import org.longshore.ledger.Rows;
import org.longshore.ledger.Runs;
import org.longshore.runtime.Setup;
import org.longshore.state.State;
import org.longshore.task.Task;

/** What the state file says of one task: what its runs have left undone, and when one last went well. */
public record TaskFigures(
        Task task,
        Map<Outstanding.Kind, Outstanding.Summary> outstanding,
        long parked,
        long lost,
        Optional<Instant> lastSuccess) {
    static TaskFigures of(Task task, State state) {
        if (!Setup.sends(task)) {
            return new TaskFigures(task, Map.of(), 0, 0, task.tally().lastLanding());
        }
        Outstanding table = new Outstanding(state.database(), task.key());
        Map<Outstanding.Kind, Outstanding.Summary> outstanding = new EnumMap<>(Outstanding.Kind.class);
        for (Outstanding.Kind kind : Outstanding.Kind.values()) {
            table.summary(kind).ifPresent(summary -> outstanding.put(kind, summary));
        }
        return new TaskFigures(
                task,
                outstanding,
                new Rows(state.database()).parkedCount(task.key()),
                new Losses(state.database(), task.key()).count(),
                new Runs(state.database()).lastSuccess(task.key()));
    }

    public long count(Outstanding.Kind kind) {
        return Optional.ofNullable(outstanding.get(kind))
                .map(Outstanding.Summary::count)
                .orElse(0L);
    }

    Optional<Instant> newest(Outstanding.Kind kind) {
        return Optional.ofNullable(outstanding.get(kind)).map(Outstanding.Summary::newest);
    }

    /** When a run first had to leave behind the oldest of the files that have still not landed. */
    public Optional<Instant> oldestUnlanded() {
        return Stream.of(Outstanding.Kind.FAILED, Outstanding.Kind.WAITING)
                .flatMap(kind -> Stream.ofNullable(outstanding.get(kind)))
                .map(Outstanding.Summary::oldest)
                .min(Comparator.naturalOrder());
    }
}
