package org.longshore.send;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.state.Backlog;

/** Holds back files that changed a moment ago. A run waits for them once, all together. */
final class Settling implements AutoCloseable {
    /** How far we allow for a file server's clock to be behind. A wrong time zone is within it. */
    private static final Duration LARGEST_LAG = Duration.ofDays(1);

    /** A writer's pauses are seldom longer, so a long SettleTime does not make every run on a share that long. */
    private static final Duration LONGEST_WATCH = Duration.ofMinutes(1);

    private final Run run;
    private final SourceClock clock;
    private final Duration settleTime;
    private final Backlog waiting;
    private Instant allSettled = Instant.MIN;

    Settling(Run run) {
        this.run = run;
        clock = new SourceClock(run.task(), run.scratch());
        settleTime = run.setting(SyncSettings.SETTLE_TIME);
        waiting = new Backlog(run.database());
    }

    boolean isSettled(Entry entry) {
        Instant now = Instant.now();
        return settleTime.isZero() || !settledAt(entry, now).isAfter(now);
    }

    /** When a file that is seen now has been still for long enough, if it stays so. */
    private Instant settledAt(Entry entry, Instant now) {
        // A change dated in the future is another machine's clock. Then we go by our own watching.
        Instant byItsTimes = Collections.min(List.of(entry.changed(), now)).plus(settleTime);
        // So may a change that is dated a while ago have been made just now.
        boolean mayBeNewer = byItsTimes.plus(LARGEST_LAG).isAfter(now) && !clock.isOurs(entry);
        return mayBeNewer
                ? Collections.max(List.of(byItsTimes, now.plus(Collections.min(List.of(settleTime, LONGEST_WATCH)))))
                : byItsTimes;
    }

    void postpone(Entry entry) {
        waiting.add(entry.location(), entry.version());
        allSettled = Collections.max(List.of(allSettled, settledAt(entry, Instant.now())));
    }

    /** Waits, then passes on the files that have stayed still and defers the others. */
    void await(Consumer<Entry> settled) {
        if (allSettled.isAfter(Instant.now())) {
            run.report().activity("Waiting for files to settle");
            run.control().sleep(Duration.between(Instant.now(), allSettled));
            run.report().activity("");
        }
        revisit(waiting, settled);
    }

    /** Looks again at the files of a backlog whose notes are the versions last seen. */
    void revisit(Backlog backlog, Consumer<Entry> settled) {
        backlog.drain((location, version) -> {
            Optional<Entry> now;
            try {
                now = run.store().stat(location).filter(Entry::isFile);
            } catch (Failure failure) {
                run.books().error(location, failure);
                return;
            }
            if (now.isPresent() && (now.get().version().equals(version) || isSettled(now.get()))) {
                settled.accept(now.get());
            } else {
                run.books()
                        .eventually(() -> run.books()
                                .deferred(
                                        location,
                                        now.isPresent() ? "it is still being written" : "it vanished during the run"));
            }
        });
    }

    @Override
    public void close() {
        waiting.close();
    }
}
