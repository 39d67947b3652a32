package org.longshore.receive;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.longshore.config.Times;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.task.Task;
import org.longshore.task.Tasks;
import org.longshore.wire.Count;
import org.longshore.wire.Report;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes, narrows and updates files, each with a result of its own. */
record Changer(Tasks tasks, Lander lander, Writers writers) {
    private static final Logger DELETE_LOG = LoggerFactory.getLogger("log.delete");
    private static final Logger UPDATE_LOG = LoggerFactory.getLogger("log.update");
    private static final Set<String> KEPT_BY_THE_STORE = Set.of("CREATED", "LASTCHANGED", "FILESIZE");

    /** A location that is confined to its task's root. */
    private record Place(Task task, Location location) {
        String reference() {
            return task.reference(location);
        }
    }

    /** Changes files of one folder together. For each file that it has dealt with, it gives the failure, if any. */
    @FunctionalInterface
    private interface FolderPass<T> {
        Map<Location, Optional<Failure>> apply(Task task, Location folder, List<T> changes);
    }

    void delete(List<Change.Delete> changes, Operation operation, Consumer<Change.Result> results) {
        Instant now = lander.nextTime();
        BiFunction<Change.Delete, Location, Deletion> deletion =
                (change, location) -> new Deletion(location, change.sent(), change.origin());
        Map<Place, Optional<Failure>> packed = byFolder(
                changes, Changer::packs, deletion, (task, folder, own) -> packedFiles(task).delete(folder, own, now));
        each(changes, Count.DELETED, true, operation, results, (change, file) -> {
            unlessDone(packed, file, () -> lander.delete(file.task(), deletion.apply(change, file.location()), now));
            file.task().tally().addDeleted();
            DELETE_LOG.info("{}: deleted {}", file.task().key(), file.reference());
        });
    }

    void narrow(List<Change.Narrow> changes, Operation operation, Consumer<Change.Result> results) {
        Map<Place, Optional<Failure>> failed = byFolder(
                changes,
                task -> true,
                (change, location) -> new Narrower.Request(location, change.sent(), change.mode()),
                (task, folder, own) -> Maps.transformValues(narrowFolder(task, folder, own, operation), Optional::of));
        each(changes, Count.UPDATED, false, operation, results, (change, file) -> unlessDone(failed, file, () -> {}));
    }

    private Map<Location, Failure> narrowFolder(
            Task task, Location folder, List<Narrower.Request> requests, Operation operation) {
        try {
            return new Narrower(lander, task, operation.report()).narrow(folder, requests);
        } catch (Failure failure) {
            return requests.stream()
                    .collect(Collectors.toMap(Narrower.Request::location, request -> failure, (one, other) -> one));
        }
    }

    void update(List<Change.Update> changes, Operation operation, Consumer<Change.Result> results) {
        Map<Place, Optional<Failure>> packed = byFolder(
                changes,
                Changer::packs,
                (change, location) -> new PackedFiles.Update(location, metadata(change.fields())),
                (task, folder, own) -> packedFiles(task).update(folder, own));
        each(changes, Count.UPDATED, false, operation, results, (change, file) -> {
            Task task = file.task();
            Metadata metadata = metadata(change.fields());
            change.fields().stream()
                    .map(Changer::nameOf)
                    .filter(KEPT_BY_THE_STORE::contains)
                    .forEach(name -> operation.report().note(
                            task.key(), name + " cannot be set on this file system, and is unchanged for " + file.reference()));
            unlessDone(packed, file, () -> task.store().update(task.file(file.location()).location(), metadata));
            UPDATE_LOG.info("{}: updated {}", task.key(), file.reference());
        });
    }

    private static boolean packs(Task task) {
        return task.store().packer().isPresent();
    }

    private PackedFiles packedFiles(Task task) {
        return lander.packedFiles(task).orElseThrow();
    }

    /** Goes folder by folder, so that each container is rewritten once, and each bin is listed once. */
    private <C extends Change, T> Map<Place, Optional<Failure>> byFolder(
            List<C> changes, Predicate<Task> wanted, BiFunction<C, Location, T> prepare, FolderPass<T> pass) {
        Map<Place, List<T>> folders = new LinkedHashMap<>();
        for (C change : changes) {
            try {
                if (wanted.test(tasks.find(change.section(), change.reference(), true))) {
                    Place file = confine(change);
                    T prepared = prepare.apply(change, file.location());
                    folders.computeIfAbsent(new Place(file.task(), file.location().parent()), absent -> new ArrayList<>())
                            .add(prepared);
                }
            } catch (Failure reportedLater) {
                // It fails again, and is listed, when its turn comes.
            }
        }
        Map<Place, CompletableFuture<Map<Location, Optional<Failure>>>> started = new LinkedHashMap<>();
        folders.forEach((folder, own) ->
                started.put(folder, writers.submit(() -> pass.apply(folder.task(), folder.location(), own))));
        Map<Place, Optional<Failure>> done = new HashMap<>();
        started.forEach((folder, results) ->
                results.join().forEach((file, failure) -> done.put(new Place(folder.task(), file), failure)));
        return done;
    }

    /** Makes the change, unless a pass over the file's folder has made it or has failed at it. */
    private static void unlessDone(Map<Place, Optional<Failure>> done, Place file, Runnable change) {
        Optional<Failure> result = done.get(file);
        if (result == null) {
            change.run();
        } else if (result.isPresent()) {
            throw result.get();
        }
    }

    /** Gives the results in order. If the operation is stopped, it gives those of the changes that had begun. */
    private <C extends Change> void each(
            List<C> changes,
            Count done,
            boolean inParallel,
            Operation operation,
            Consumer<Change.Result> results,
            BiConsumer<C, Place> step) {
        List<CompletableFuture<Change.Result>> begun = new ArrayList<>();
        try {
            for (C change : changes) {
                operation.control().checkpoint();
                Supplier<Change.Result> work = () -> attempt(change, done, operation.report(), step);
                begun.add(inParallel ? writers.submit(work) : CompletableFuture.completedFuture(work.get()));
            }
        } finally {
            begun.forEach(result -> results.accept(result.join()));
        }
    }

    private <C extends Change> Change.Result attempt(C change, Count done, Report report, BiConsumer<C, Place> step) {
        try {
            Place file = confine(change);
            step.accept(change, file);
            report.count(file.task().key(), done);
            return new Change.Result(file.reference(), Optional.empty());
        } catch (Failure failure) {
            Task task = tasks.tryFind(change.section(), change.reference(), true).orElse(tasks.all().get(0));
            report.count(task.key(), Count.ERRORS);
            task.tally().addError(failure.fault());
            return new Change.Result(change.reference(), Optional.of(failure));
        }
    }

    private Place confine(Change change) {
        Task task = tasks.find(change.section(), change.reference(), true);
        return new Place(task, task.confineForWriting(change.reference()));
    }

    private Metadata metadata(List<Field> fields) {
        Instant modified = null;
        Instant accessed = null;
        List<Field> others = new ArrayList<>();
        for (Field field : fields) {
            String name = nameOf(field);
            if (name.equals("LASTMODIFIED")) {
                modified = time(field);
            } else if (name.equals("LASTACCESSED")) {
                accessed = time(field);
            } else if (!KEPT_BY_THE_STORE.contains(name)) {
                others.add(field);
            }
        }
        return new Metadata(modified, accessed, others);
    }

    private static String nameOf(Field field) {
        return field.name().strip().toUpperCase(Locale.ROOT);
    }

    private Instant time(Field field) {
        try {
            return Times.date(field.value().strip(), tasks.all().get(0).now());
        } catch (IllegalArgumentException e) {
            throw Failure.invalid(field.name() + "=" + field.value() + ": " + e.getMessage());
        }
    }
}
