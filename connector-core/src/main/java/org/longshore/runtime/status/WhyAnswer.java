package org.longshore.runtime.status;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.longshore.audit.Explainer;
import org.longshore.audit.Explanation;
import org.longshore.config.Times;
import org.longshore.feature.Features;
import org.longshore.keep.Area;
import org.longshore.keep.StoredHoldings;
import org.longshore.ledger.History;
import org.longshore.runtime.Service;
import org.longshore.runtime.Setup;
import org.longshore.task.Task;
import org.longshore.wire.Holding;

/**
 * An {@link Explanation} as it is shown, with its versions and events in words.
 *
 * @param task null if the path belongs to none
 * @param versionsUnknown a sentence that says why the earlier versions are not listed
 */
public record WhyAnswer(
        @Nullable String task,
        @Nullable String source,
        @Nullable String reference,
        String status,
        List<String> lines,
        List<Earlier> versions,
        Optional<String> versionsUnknown,
        List<String> events) {

    /**
     * An earlier version of the file, or its content in the trash.
     *
     * @param at a time at which it was current, for {@code restore --at}
     */
    public record Earlier(String place, long size, Instant at, String text) {}

    /** Asks each sending task, and then a task that receives. There is always at least one answer. */
    public static List<WhyAnswer> of(Service service, String path) {
        List<Task> tasks = service.setup().tasks();
        List<Task> senders = tasks.stream().filter(Setup::sends).toList();
        List<WhyAnswer> answers = new ArrayList<>();
        for (Task task : senders) {
            Explainer explainer = new Explainer(task, service.state().database(), Features.ALL, service.transports());
            explainer.sourceOf(path).map(explainer::explain).map(WhyAnswer::of).ifPresent(answers::add);
        }
        if (!answers.isEmpty()) {
            return answers;
        }
        return List.of(tasks.stream()
                .filter(task -> !Setup.sends(task)
                        && task.store().isWritable()
                        && task.namespace().holds(path))
                .findFirst()
                .map(task -> of(Explanation.atTarget(task, path, new StoredHoldings(task))))
                .orElseGet(() -> outside(senders, path)));
    }

    private static WhyAnswer outside(List<Task> senders, String path) {
        String roots = senders.stream().map(task -> task.namespace().describe()).collect(Collectors.joining(", "));
        String line = senders.isEmpty()
                ? "No task of this connector has ingestion enabled. Ask the connector that sends the files."
                : path + " is outside every root (" + roots + "), and no file has landed at that reference.";
        return new WhyAnswer(null, null, null, "outside", List.of(line), List.of(), Optional.empty(), List.of());
    }

    private static WhyAnswer of(Explanation explanation) {
        return new WhyAnswer(
                explanation.task(),
                explanation.source(),
                explanation.reference(),
                explanation.status(),
                explanation.lines(),
                explanation.earlier().held().stream().map(WhyAnswer::describe).toList(),
                Optional.ofNullable(explanation.earlier().unknown())
                        .map(why -> "Its earlier versions are not known: " + why),
                explanation.events().stream().map(WhyAnswer::describe).toList());
    }

    private static Earlier describe(Holding held) {
        Instant until = requireNonNull(held.until());
        Instant at = until.minusMillis(1);
        String text =
                (held.place().equals(Area.Kind.TRASH.label()) ? "In the trash: " : "Earlier version: ") + held.size()
                        + " bytes, current until " + Times.FOR_PEOPLE.format(until) + " (restore --at " + at + ")";
        return new Earlier(held.place(), held.size(), at, text);
    }

    private static String describe(History.Event event) {
        String details = Stream.of(event.reference(), Objects.toString(event.checksum(), null), event.detail())
                .filter(part -> part != null && !part.isEmpty())
                .collect(Collectors.joining(", "));
        return Times.FOR_PEOPLE.format(event.time()) + "  run " + event.run() + "  "
                + event.kind().name().toLowerCase(Locale.ROOT) + "  " + details;
    }
}
