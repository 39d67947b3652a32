package org.longshore.send;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.longshore.config.Times;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.task.Task;
import org.longshore.wire.Count;
import org.longshore.wire.Report;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place where a run retries what was "unavailable". An outage pauses the run, and uses up no file's attempts. */
final class Outage {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

    private final Task task;
    private final Report report;
    private final Control control;
    /** Set when a wait ran out, and cleared by any success. */
    private volatile boolean exhausted;

    Outage(Task task, Report report, Control control) {
        this.task = task;
        this.report = report;
        this.control = control;
    }

    /**
     * Tries the items until none is unavailable or time runs out, and returns those that still are. One item that is
     * never available thus stops nothing else, but if the next batch gets nowhere either, the run ends.
     *
     * @param attempt returns the items to try again, each with its reason
     */
    <T> Map<T, Failure> persist(List<T> items, Function<List<T>, Map<T, Failure>> attempt) {
        Duration timeout = task.settings().get(SyncSettings.RETRY_TIMEOUT);
        List<T> left = items;
        Instant deadline = null;
        for (Duration pause = FIRST_PAUSE; ; pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE))) {
            Map<T, Failure> again = attempt.apply(left);
            if (again.size() < left.size()) {
                exhausted = false;
                report.activity("");
            }
            if (again.isEmpty()) {
                return again;
            }
            String why = again.values().iterator().next().getMessage();
            if (deadline == null) {
                if (exhausted) {
                    throw Failure.unavailable(
                            "gave up after " + Times.describe(timeout) + " (IngestRetryTimeout): " + why);
                }
                deadline = Instant.now().plus(timeout);
                LOG.warn("{}: {}; trying again for up to {}", task.key(), why, Times.describe(timeout));
            }
            if (Instant.now().isAfter(deadline)) {
                exhausted = true;
                report.count(task.key(), Count.UNAVAILABLE);
                return again;
            }
            report.activity("Waiting: " + why);
            control.sleep(pause);
            left = List.copyOf(again.keySet());
        }
    }

    /**
     * The same for a request that has an answer for each item, in order.
     *
     * @param committing runs the outcomes of one answer, as a transaction
     * @param outcome hears once of each item, with why it failed if it did
     */
    <T> void each(
            List<T> items,
            Function<List<T>, List<Optional<Failure>>> request,
            Consumer<Runnable> committing,
            BiConsumer<T, Optional<Failure>> outcome) {
        Map<T, Failure> unanswered = persist(items, left -> {
            control.checkpoint();
            Iterator<Optional<Failure>> answers = answersTo(left, request).iterator();
            Map<T, Failure> again = new LinkedHashMap<>();
            committing.accept(() -> left.forEach(item -> {
                Optional<Failure> answer = answers.next();
                answer.filter(failure -> failure.fault() == Fault.UNAVAILABLE)
                        .ifPresentOrElse(failure -> again.put(item, failure), () -> outcome.accept(item, answer));
            }));
            return again;
        });
        unanswered.forEach((item, failure) -> outcome.accept(item, Optional.of(failure)));
    }

    private static <T> List<Optional<Failure>> answersTo(
            List<T> items, Function<List<T>, List<Optional<Failure>>> request) {
        try {
            return request.apply(items);
        } catch (Failure failure) {
            // A conflict of the whole request says nothing of what is at any one reference.
            return Collections.nCopies(
                    items.size(),
                    Optional.of(failure.fault() == Fault.CONFLICT ? Failure.denied(failure.getMessage()) : failure));
        }
    }
}
