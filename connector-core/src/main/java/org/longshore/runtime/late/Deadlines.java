package org.longshore.runtime.late;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.longshore.config.Settings;
import org.longshore.config.Times;
import org.longshore.config.Value;
import org.longshore.ledger.LandingLog;
import org.longshore.ledger.Landings;
import org.longshore.state.Database;
import org.longshore.state.Facts;

/**
 * Holds each task's {@link Expectation} against its landings. All that it stores is when an expectation began, so any
 * process that reads the state comes to the same answer, whether or not one was running at the deadline.
 */
public final class Deadlines {
    private static final Duration QUICK = Duration.ofMillis(50);

    private record Kept(Instant due, Instant until) {}

    private final Database database;
    private final ZoneId zone;
    private final Map<String, Kept> kept = new HashMap<>();

    public Deadlines(Database database, ZoneId zone) {
        this.database = database;
        this.zone = zone;
    }

    /** Notes when a new or edited expectation began, because the deadlines before that time do not count. */
    public void begin(Settings task) {
        if (database.isReadOnly()) {
            return;
        }
        Facts facts = new Facts(database);
        if (Expectation.of(task, zone).isEmpty()) {
            facts.get(factOf(task)).ifPresent(unwanted -> facts.remove(factOf(task)));
        } else if (beginning(task).isEmpty()) {
            facts.put(factOf(task), database.now() + " " + spelling(task));
        }
    }

    /** The first of the deadlines that have passed since the last expected file landed; empty if the task is not late. */
    Optional<Instant> missed(Settings task) {
        return due(task).filter(due -> !due.isAfter(database.now()));
    }

    /** Says which file is late, if one is. */
    public Optional<String> lateness(Settings task) {
        return missed(task).map(missed -> describe(task, missed));
    }

    private static String describe(Settings task, Instant missed) {
        List<String> patterns = task.all(Expectation.MATCH);
        return "no new file " + (patterns.isEmpty() ? "" : "that matches " + String.join(" or ", patterns) + " ")
                + "has landed; one was due by " + Times.FOR_PEOPLE.format(missed);
    }

    /** A search through very many landings is kept for ten times as long as it took, for the sake of those who poll. */
    private synchronized Optional<Instant> due(Settings task) {
        Optional<Expectation> expectation = Expectation.of(task, zone);
        Optional<Instant> beginning = expectation.flatMap(present -> beginning(task));
        if (beginning.isEmpty()) {
            return Optional.empty();
        }
        Instant start = database.now();
        Kept earlier = kept.get(factOf(task));
        if (earlier != null && start.isBefore(earlier.until())) {
            return Optional.of(earlier.due());
        }
        Instant due = search(keyOf(task), expectation.orElseThrow(), beginning.get());
        Duration took = Duration.between(start, database.now());
        if (took.compareTo(QUICK) > 0) {
            Instant until = start.plus(took.multipliedBy(10));
            // It is not kept past its deadline, because the file may land in the meantime.
            kept.put(factOf(task), new Kept(due, due.isAfter(start) && due.isBefore(until) ? due : until));
        }
        return Optional.of(due);
    }

    /** The deadline by which the next file is due. */
    private Instant search(String task, Expectation expectation, Instant beginning) {
        Instant first = expectation.deadlineAfter(beginning);
        // A landing that is dated well ahead, by a clock that has been put right since, must not meet today's deadline.
        Instant last = lastExpected(task, expectation, first, database.now().plus(Duration.ofMinutes(1)), time -> true)
                .orElse(null);
        if (last == null) {
            return first;
        }
        Instant next = expectation.deadlineAt(last);
        if (expectation.isNearerToThePreviousDeadline(last)) {
            Instant wasDue = lastExpected(
                            task,
                            expectation,
                            first,
                            last,
                            time -> expectation.deadlineAt(time).isBefore(next))
                    .map(expectation::dueAfter)
                    .orElse(first);
            if (wasDue.isBefore(next)) {
                // This is the file that was late, so the next deadline needs one of its own.
                return next;
            }
        }
        return expectation.dueAfter(last);
    }

    /** When the last expected file before {@code end} landed, of those that can have met the first deadline or a later one. */
    private Optional<Instant> lastExpected(
            String task, Expectation expectation, Instant first, Instant end, Predicate<Instant> wanted) {
        LandingLog log = new LandingLog(database);
        List<LandingLog.Item> page = log.before(LandingLog.Position.startOf(end));
        while (!page.isEmpty() && expectation.dueAfter(page.get(0).time()).isAfter(first)) {
            for (LandingLog.Item item : page) {
                if (item.task().equals(task) && isExpected(item, expectation, log, wanted)) {
                    return Optional.of(item.time())
                            .filter(time -> expectation.dueAfter(time).isAfter(first));
                }
            }
            page = log.before(page.get(page.size() - 1).position());
        }
        return Optional.empty();
    }

    /** Yesterday's file is not today's when it is repaired, or when it is moved to another folder. */
    private static boolean isExpected(
            LandingLog.Item item, Expectation expectation, LandingLog log, Predicate<Instant> wanted) {
        return item.kind() == Landings.Kind.LANDED
                && expectation.matches(item.source())
                && wanted.test(item.time())
                && !log.isRepeat(item)
                && log.renameBehind(item)
                        .filter(former -> expectation.matches(former.source()))
                        .isEmpty();
    }

    private Optional<Instant> beginning(Settings task) {
        return new Facts(database)
                .get(factOf(task))
                .map(fact -> fact.split(" ", 2))
                .filter(parts -> parts[1].equals(spelling(task)))
                .map(parts -> Instant.parse(parts[0]));
    }

    private static String spelling(Settings task) {
        return task.written(Expectation.CRON).map(Value::text).orElse("") + " " + task.all(Expectation.MATCH);
    }

    private static String factOf(Settings task) {
        return "expecting " + keyOf(task);
    }

    private static String keyOf(Settings task) {
        return task.section().toUpperCase(Locale.ROOT);
    }
}
