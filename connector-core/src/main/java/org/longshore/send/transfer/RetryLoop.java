package org.longshore.send.transfer;

import dev.failsafe.Execution;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.longshore.config.Times;
import org.longshore.ledger.Ledger;
import org.longshore.plan.SyncSettings;
import org.longshore.send.report.RunReporter;
import org.longshore.spi.Control;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.task.Task;
import org.longshore.wire.Count;

/** The one place where a run waits out an outage. That pauses the run, and uses up no file's attempts. */
public final class RetryLoop {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

    /** Tags the failure of a whole request, which says nothing of what is at any one of its references. */
    private enum Extent implements Failure.Tag {
        WHOLE_REQUEST
    }

    private final Task task;
    private final RunReporter reporter;
    private final Control control;
    private final Waits waits;

    /** Set when a wait has run out, and cleared by any success. */
    private volatile boolean exhausted;

    public RetryLoop(Task task, RunReporter reporter, Control control) {
        this.task = task;
        this.reporter = reporter;
        this.control = control;
        waits = new Waits(task, reporter);
    }

    /**
     * Tries the items until none is left or IngestRetryTimeout has passed, and returns those that are left. So one item
     * that is never available stops nothing else. But if the next batch gets nowhere either, the run ends.
     *
     * @param attempt returns the items to try again, each with its reason
     */
    public <T> Map<T, Failure> run(List<T> items, Function<List<T>, Map<T, Failure>> attempt) {
        return run(items, () -> 0, newWait(), attempt);
    }

    /** For a caller that tells the wait when its bytes flow. */
    public Waits.Wait newWait() {
        return waits.newWait();
    }

    /** As {@link #run(List, Function)}, for items that go on where they stopped. The timeout starts again whenever {@code progress} has risen. */
    public <T> Map<T, Failure> run(
            List<T> items, LongSupplier progress, Waits.Wait wait, Function<List<T>, Map<T, Failure>> attempt) {
        Map<T, Failure> left = tryOnce(items, attempt);
        if (left.isEmpty()) {
            return left;
        }
        Duration timeout = task.settings().get(SyncSettings.RETRY_TIMEOUT);
        if (exhausted && progress.getAsLong() == 0) {
            throw Failure.unavailable(
                    "gave up after " + Times.describe(timeout) + " (IngestRetryTimeout): " + reasonOf(left));
        }
        AtomicReference<Instant> deadline = new AtomicReference<>(task.now().plus(timeout));
        // Failsafe decides whether and when to try again. We do the waiting, so that a stop or a simulation can end it.
        Execution<Map<T, Failure>> retries = Execution.of(RetryPolicy.<Map<T, Failure>>builder()
                .handleResultIf(again -> !again.isEmpty())
                .abortIf(again -> !task.now().isBefore(deadline.get()))
                .withBackoff(FIRST_PAUSE, LONGEST_PAUSE)
                .withMaxRetries(-1)
                .build());
        try {
            for (retries.recordResult(left); !retries.isComplete(); retries.recordResult(left)) {
                wait.begin(reasonOf(left));
                task.environment().sleep(retries.getDelay(), control);
                long before = progress.getAsLong();
                left = tryOnce(List.copyOf(left.keySet()), attempt);
                if (progress.getAsLong() > before) {
                    deadline.set(task.now().plus(timeout));
                }
            }
        } finally {
            wait.end(left.isEmpty());
        }
        if (!left.isEmpty()) {
            exhausted = true;
            reporter.count(Count.UNAVAILABLE);
        }
        return left;
    }

    /**
     * As {@link #run(List, Function)}, for a request that has an answer for each item, in order.
     *
     * @param outcome hears once of each item, in a transaction of the ledger, with why it failed if it did
     */
    public <T> void runEach(
            List<T> items,
            Function<List<T>, List<Optional<Failure>>> request,
            Ledger ledger,
            BiConsumer<T, Optional<Failure>> outcome) {
        Map<T, Failure> unanswered = run(items, left -> {
            control.checkpoint();
            Iterator<Optional<Failure>> answers = answersTo(left, request).iterator();
            Map<T, Failure> again = new LinkedHashMap<>();
            ledger.transaction(() -> left.forEach(item -> {
                Optional<Failure> answer = answers.next();
                answer.filter(failure -> failure.fault() == Fault.UNAVAILABLE)
                        .ifPresentOrElse(failure -> again.put(item, failure), () -> outcome.accept(item, answer));
            }));
            return again;
        });
        if (!unanswered.isEmpty()) {
            ledger.transaction(() -> unanswered.forEach((item, failure) -> outcome.accept(item, Optional.of(failure))));
        }
    }

    /** Whether the failure of one delete says that nothing of ours is at its reference, so that trying again is useless. */
    public static boolean holdsOtherContent(Failure failure) {
        return failure.fault() == Fault.CONFLICT && failure.tag() != Extent.WHOLE_REQUEST;
    }

    private <T> Map<T, Failure> tryOnce(List<T> items, Function<List<T>, Map<T, Failure>> attempt) {
        Map<T, Failure> again = attempt.apply(items);
        if (again.size() < items.size()) {
            exhausted = false;
        }
        return again;
    }

    private static String reasonOf(Map<?, Failure> failures) {
        return failures.values().iterator().next().getMessage();
    }

    private static <T> List<Optional<Failure>> answersTo(
            List<T> items, Function<List<T>, List<Optional<Failure>>> request) {
        try {
            return request.apply(items);
        } catch (Failure failure) {
            return Collections.nCopies(items.size(), Optional.of(failure.tagged(Extent.WHOLE_REQUEST)));
        }
    }
}
