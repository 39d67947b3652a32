package org.longshore.action;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.longshore.receive.Lander;
import org.longshore.receive.PackedFiles;
import org.longshore.receive.Writers;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.task.Task;

/**
 * Deals with a request's packed files before the others, and folder by folder, so that each container is rewritten once.
 *
 * @param <T> the change to one file
 */
final class PackedPass<T> {
    /** Returns, for each of the files that is packed, why it is unchanged, if it is. */
    @FunctionalInterface
    interface FolderChange<T> {
        Map<Location, Optional<Failure>> apply(PackedFiles files, Location folder, List<T> changes);
    }

    private final Setup setup;
    private final Lander lander;
    private final Writers writers;
    private final Map<String, Optional<Failure>> done = new ConcurrentHashMap<>();

    PackedPass(Setup setup, Lander lander, Writers writers) {
        this.setup = setup;
        this.lander = lander;
        this.writers = writers;
    }

    /** Puts this pass before the work. {@code changeOf} gets a document and its place in the request. */
    FetchAction.Work before(
            FetchAction.Work each,
            Call call,
            List<String> identifiers,
            BiFunction<Named, Integer, T> changeOf,
            FolderChange<T> change) {
        return new FetchAction.Work(each.tasks(), job -> {
            each.tasks()
                    .forEach(task -> lander.packedFiles(task)
                            .ifPresent(files -> byFolder(task, call, identifiers, changeOf).entrySet().stream()
                                    .map(folder -> writers.submit(
                                            () -> change.apply(files, folder.getKey(), folder.getValue())))
                                    .toList()
                                    .forEach(folder -> folder.join()
                                            .forEach((location, result) ->
                                                    done.put(task.reference(location), result)))));
            each.body().accept(job);
        });
    }

    private Map<Location, List<T>> byFolder(
            Task task, Call call, List<String> identifiers, BiFunction<Named, Integer, T> changeOf) {
        Map<Location, List<T>> byFolder = new HashMap<>();
        for (int i = 0; i < identifiers.size(); i++) {
            try {
                Named named = Named.resolve(setup, call, identifiers.get(i), true);
                T change = changeOf.apply(named, i);
                if (named.task().equals(task)) {
                    byFolder.computeIfAbsent(named.location().parent(), absent -> new ArrayList<>())
                            .add(change);
                }
            } catch (Failure reportedLater) {
                // It fails again, and is listed, when its turn comes.
            }
        }
        return byFolder;
    }

    /** Throws what became of a packed file, if that was a failure. Any other file gets the change. */
    void orElse(Named named, Runnable change) {
        Optional<Failure> result = done.get(named.task().reference(named.location()));
        if (result == null) {
            change.run();
        } else if (result.isPresent()) {
            throw result.get();
        }
    }
}
