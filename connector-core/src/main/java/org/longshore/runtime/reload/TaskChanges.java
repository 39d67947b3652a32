package org.longshore.runtime.reload;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.longshore.runtime.Setup;
import org.longshore.runtime.pair.Ends;
import org.longshore.task.Task;

/** What a reload does to each task, by name. */
public record TaskChanges(List<String> added, List<String> changed, List<String> removed, List<String> untouched) {
    public static TaskChanges between(Setup present, Fingerprints before, Setup edited, Fingerprints after) {
        MapDifference<String, String> keys = Maps.difference(before.byTask(), after.byTask());
        return new TaskChanges(
                names(edited, keys.entriesOnlyOnRight().keySet()),
                names(edited, keys.entriesDiffering().keySet()),
                names(present, keys.entriesOnlyOnLeft().keySet()),
                names(edited, keys.entriesInCommon().keySet()));
    }

    private static List<String> names(Setup setup, Set<String> keys) {
        return setup.tasks().stream()
                .filter(task -> keys.contains(task.key()))
                .map(Task::name)
                .toList();
    }

    /** The edited setup, in which an untouched task keeps its open store, and every task keeps its counters. */
    public Setup carryOver(Setup present, Setup edited) {
        return edited.withTasks(edited.tasks().stream()
                .map(task -> added.contains(task.name()) ? task : carryOver(present.task(task.name()), task))
                .toList());
    }

    private Task carryOver(Task before, Task after) {
        Task working = untouched.contains(after.name()) ? before : after;
        return new Task(
                after.settings(),
                working.store(),
                after.ownFiles(),
                after.environment(),
                working.throttle(),
                before.tally());
    }

    /** Those of the setup's tasks that are added, changed or removed. */
    public List<Task> touchedIn(Setup setup) {
        return setup.tasks().stream()
                .filter(task -> !untouched.contains(task.name()))
                .toList();
    }

    /** Without the receiving ends of a one-process config, which its file does not name. */
    public TaskChanges asWrittenIn(Setup setup) {
        if (!setup.hasBothEnds()) {
            return this;
        }
        Set<String> ends = Stream.of(added, changed, removed, untouched)
                .flatMap(List::stream)
                .map(Ends::targetOf)
                .collect(Collectors.toSet());
        UnaryOperator<List<String>> senders =
                names -> names.stream().filter(name -> !ends.contains(name)).toList();
        return new TaskChanges(
                senders.apply(added), senders.apply(changed), senders.apply(removed), senders.apply(untouched));
    }

    /** For example, {@code added Logs; untouched Docs, Feed}. */
    public String describe() {
        return ImmutableMap.of("added", added, "changed", changed, "removed", removed, "untouched", untouched)
                .entrySet()
                .stream()
                .filter(kind -> !kind.getValue().isEmpty())
                .map(kind -> kind.getKey() + " " + String.join(", ", kind.getValue()))
                .collect(Collectors.joining("; "));
    }
}
