package org.longshore.task;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.longshore.spi.Failure;

/** The tasks of one connector, and which of them a request means. */
public record Tasks(List<Task> all) {
    public Task named(String name) {
        return all.stream()
                .filter(task -> task.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Failure.invalid("there is no task " + name + "; the config has "
                        + all.stream().map(Task::name).collect(Collectors.joining(", "))));
    }

    /** The task of this name or, if the name is empty, every task. */
    public List<Task> namedOrAll(String name) {
        return name.isEmpty() ? all : List.of(named(name));
    }

    /** The task of this name or, if the name is empty, the one whose root holds the reference most closely. */
    public Task find(String name, String reference, boolean toWrite) {
        if (!name.isEmpty()) {
            return named(name);
        }
        if (all.size() == 1) {
            return all.get(0);
        }
        Comparator<Task> closest = Comparator.<Task, Boolean>comparing(
                        task -> toWrite && task.store().isWritable())
                .thenComparing(task -> task.namespace()
                        .rootOf(task.namespace().locate(reference))
                        .orElseThrow()
                        .path()
                        .length());
        return all.stream()
                .filter(task -> task.namespace().holds(reference))
                .max(closest)
                .orElseThrow(() -> Failure.denied(reference
                        + " is outside the root of every task; use a reference under "
                        + all.stream().map(task -> task.namespace().describe()).collect(Collectors.joining(" or "))));
    }

    /** As {@link #find}, but empty where that fails. */
    public Optional<Task> tryFind(String name, String reference, boolean toWrite) {
        try {
            return Optional.of(find(name, reference, toWrite));
        } catch (Failure noSuchTask) {
            return Optional.empty();
        }
    }
}
