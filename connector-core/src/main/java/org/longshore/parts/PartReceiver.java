package org.longshore.parts;

import com.google.common.util.concurrent.Striped;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Control;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.spi.PartialFile;
import org.longshore.spi.Store;
import org.longshore.state.Database;
import org.longshore.task.Task;
import org.longshore.wire.Insert;
import org.longshore.wire.InsertBody;
import org.longshore.wire.KeptSizes;
import org.longshore.wire.LargeFile;
import org.longshore.wire.OpenUpload;
import org.longshore.wire.Outcome;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The target's side of large files. It keeps their parts through an outage or a crash of either side. It discards them
 * after any other failure, since they may be what fills a quota, and when their sender says so or stays away.
 */
public final class PartReceiver {
    private static final Logger LOG = LoggerFactory.getLogger("log.insert");

    /** However short PartRetention is, a try has this long for its next request. */
    private static final Duration BETWEEN_REQUESTS = Duration.ofMinutes(10);

    /** How many bytes of an unfinished file are here and checked, and how many it has in all. */
    public record Arrival(long bytes, long size) {}

    private final PartTables tables;
    private final WorkFolders folders;
    private final Striped<Lock> locks = Striped.lazyWeakLock(1 << 16);
    private final Map<Unfinished.Slot, Unfinished> files = new ConcurrentHashMap<>();
    private final Map<Unfinished, Instant> lastUsed = new ConcurrentHashMap<>();
    private final Map<String, Attempt> byTicket = new ConcurrentHashMap<>();

    /** It must exist before the first sweep, which would take the parts for leftovers. */
    public PartReceiver(Database database, WorkFolders folders) {
        tables = new PartTables(database);
        this.folders = folders;
        tables.all().forEach(row -> {
            folders.names().keep(row.getKey().name());
            files.put(row.getKey().slot(), row.getKey());
            lastUsed.put(row.getKey(), row.getValue());
        });
    }

    /** Starts a try, and ends the one before it. Empty if the task's store takes a file only in one go. */
    public Optional<OpenUpload> begin(
            Task task, Location location, Attributes attributes, String sender, LargeFile large) {
        Unfinished.Slot slot = new Unfinished.Slot(task.key(), sender, location);
        return locked(slot, () -> {
            Optional<Entry> there = task.store().stat(location).filter(Entry::isFile);
            Optional<Attempt> attempt = Optional.ofNullable(files.get(slot))
                    .flatMap(file -> resume(task, file, attributes, large, there))
                    .or(() -> start(task, slot, attributes, large, there));
            return attempt.map(begun -> {
                String ticket = task.environment().newId().toString();
                lastUsed.put(begun.file, task.now());
                byTicket.put(ticket, begun);
                return new OpenUpload(ticket, begun.file.layout(), begun.parts.checksums());
            });
        });
    }

    /** What a part gets when it is created, and what cannot be changed later in every store. */
    private static String formOf(Attributes attributes, LargeFile large) {
        return Integer.toOctalString(attributes.mode()) + " " + attributes.durable() + " "
                + attributes.metadata().modified() + " " + large.size() + " " + large.partSize();
    }

    private Optional<PartialFile> open(
            Task task, Location location, String name, Attributes attributes, LargeFile large) {
        return task.store()
                .partialFile(
                        new PartialFile.Spec(location, attributes, name, large.size(), large.partSize()),
                        folders.contextOf(task));
    }

    /** Empty if the parts are of no use, and have been discarded. */
    private Optional<Attempt> resume(
            Task task, Unfinished file, Attributes attributes, LargeFile large, Optional<Entry> there) {
        endAttemptsAt(file);
        try {
            if (file.version().equals(large.version()) && file.form().equals(formOf(attributes, large))) {
                tables.save(file);
                ReceivedParts parts = tables.partsOf(file);
                Optional<Checksum> whole = parts.checksumOfFirst(large.size());
                if (whole.isPresent()
                        && whole.equals(there.filter(entry -> entry.size() == large.size())
                                .map(task.store()::checksum))) {
                    return Optional.of(new Attempt(file, task, parts, true, null, 0));
                }
                Optional<PartialFile> partial = open(task, file.slot().file(), file.name(), attributes, large)
                        .filter(found -> found.layout().equals(file.layout()));
                if (partial.isPresent()) {
                    parts.retain(partial.get().stillHeld(parts.asStored()));
                    LOG.info(
                            "{}: {} goes on after {} of {} bytes",
                            task.key(),
                            task.reference(file.slot().file()),
                            parts.bytes(),
                            large.size());
                    return Optional.of(new Attempt(file, task, parts, true, partial.get(), lengthOf(there)));
                }
            }
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
            LOG.warn("{}: {}; the file starts afresh", task.key(), failure.getMessage());
        }
        remove(task, file);
        if (files.containsKey(file.slot())) {
            throw Failure.unavailable(
                    "the earlier parts of " + task.reference(file.slot().file()) + " cannot be discarded yet");
        }
        return Optional.empty();
    }

    private static long lengthOf(Optional<Entry> file) {
        return file.map(Entry::size).orElse(0L);
    }

    private Optional<Attempt> start(
            Task task, Unfinished.Slot slot, Attributes attributes, LargeFile large, Optional<Entry> there) {
        String name = folders.names().reserve(task.environment());
        List<Attempt> started = new ArrayList<>();
        folders.within(task, slot.file(), () -> {
            try {
                open(task, slot.file(), name, attributes, large)
                        .ifPresentOrElse(
                                partial -> {
                                    Unfinished file = new Unfinished(
                                            slot, name, large.version(), formOf(attributes, large), partial.layout());
                                    tables.save(file);
                                    files.put(slot, file);
                                    started.add(new Attempt(
                                            file, task, new ReceivedParts(), false, partial, lengthOf(there)));
                                },
                                () -> folders.names().release(name));
            } catch (Failure failure) {
                folders.names().release(name);
                folders.contextOf(task).sweepLater().accept(slot.file().parent());
                throw failure;
            }
        });
        return started.stream().findFirst();
    }

    /** A reload closes the stores of edited tasks, so a ticket is good only with the store that gave it. */
    private Attempt attemptOf(String ticket, List<Task> tasks) {
        Attempt attempt = byTicket.get(ticket);
        if (attempt == null || tasks.stream().noneMatch(task -> isSame(task.store(), attempt.task.store()))) {
            throw Failure.unavailable("the target has started again, or a later try has taken over this file");
        }
        return attempt;
    }

    @SuppressWarnings("ReferenceEquality") // A store that is a record equals the one that it replaces.
    private static boolean isSame(Store one, Store other) {
        return one == other;
    }

    /** Takes the parts from this offset to the end of its range. {@code body} gives them by their position in the request. */
    public void receive(
            List<Task> tasks,
            String ticket,
            long offset,
            Control control,
            IOFunction<Integer, InsertBody.Opened> body) {
        Attempt attempt = attemptOf(ticket, tasks);
        Task task = attempt.task;

        try (RangeWriter writer = attempt.writerAt(offset, part -> {
            tables.add(attempt.file, part);
            lastUsed.put(attempt.file, task.now());
        })) {
            writer.receive(offset, at -> {
                InsertBody.Opened part =
                        body.apply((int) ((at - offset) / attempt.file.layout().partSize()));
                return new InsertBody.Opened(task.throttle().slow(part.bytes(), control), part.promised());
            });
        } catch (IOException e) {
            throw new Failure(Fault.UNAVAILABLE, "the parts did not arrive whole: " + Failure.reasonOf(e), e);
        } catch (Failure failure) {
            throw locked(attempt.file.slot(), () -> byTicket.containsKey(ticket) ? after(attempt, failure) : failure);
        }
    }

    /** Discards the parts, unless this is an outage. If earlier ones may be to blame, the sender is to try again. */
    private Failure after(Attempt attempt, Failure failure) {
        if (failure.fault() == Fault.UNAVAILABLE && failure.tag() != RangeWriter.Trouble.DAMAGED) {
            return failure;
        }
        remove(attempt.task, attempt.file);
        return attempt.resumed ? Failure.unavailable(failure.getMessage() + "; the file starts afresh") : failure;
    }

    /**
     * Joins the parts, and has them committed. A file that lands is remembered until its sender discards it, so that a
     * receipt which is lost does not cost the whole file.
     */
    public Outcome finish(Task task, Location location, Insert.InParts parts, Function<JoinedFile, Outcome> commit) {
        Unfinished.Slot slot = attemptOf(parts.ticket(), List.of(task)).file.slot();
        if (!slot.file().equals(location)) {
            throw Failure.invalid("these parts were sent for another reference");
        }
        return locked(slot, () -> {
            Attempt attempt = attemptOf(parts.ticket(), List.of(task));
            endAttemptsAt(attempt.file);
            JoinedFile joined;
            try {
                joined = attempt.join(parts.whole());
            } catch (Failure failure) {
                throw after(attempt, failure).inDoubt(false);
            }
            Outcome outcome = commit.apply(joined);
            lastUsed.put(attempt.file, task.now());
            if (outcome instanceof Outcome.Landed) {
                markLanded(attempt.file);
            } else if (!(outcome instanceof Outcome.Failed failed && failed.fault() == Fault.UNAVAILABLE)) {
                remove(task, attempt.file);
            }
            return outcome;
        });
    }

    /** The mark serves only status and why, so a state file that is full must not cost the receipt. */
    private void markLanded(Unfinished file) {
        try {
            tables.markLanded(file);
        } catch (Failure failure) {
            LOG.debug("cannot note that a file in parts has landed: {}", failure.getMessage());
        }
    }

    /** What has arrived of this sender's unfinished files, or of anyone's if it is empty text. */
    public KeptSizes.Size waiting(Task task, String sender) {
        return arrivals(task, slot -> sender.isEmpty() || slot.sender().equals(sender))
                .map(arrival -> new KeptSizes.Size(1, arrival.bytes()))
                .reduce(KeptSizes.Size.NONE, KeptSizes.Size::plus);
    }

    /** Of the sender that has got furthest, if several have begun a file there. */
    public Optional<Arrival> arrivalAt(Task task, Location file) {
        return arrivals(task, slot -> slot.file().equals(file)).max(Comparator.comparingLong(Arrival::bytes));
    }

    private Stream<Arrival> arrivals(Task task, Predicate<Unfinished.Slot> wanted) {
        return files.values().stream()
                .filter(file -> file.slot().task().equals(task.key()) && wanted.test(file.slot()))
                .filter(file -> !tables.hasLanded(file))
                .map(file ->
                        new Arrival(tables.partsOf(file).bytes(), file.layout().size()));
    }

    /** Whether a request is bringing parts to the task just now. */
    public boolean isReceiving(Task task) {
        return byTicket.values().stream()
                .anyMatch(attempt -> attempt.task.key().equals(task.key()) && attempt.isWriting());
    }

    /** Forgets what the sender has begun at this location, and removes its parts. */
    public void discard(Task task, Location location, String sender) {
        Optional.ofNullable(files.get(new Unfinished.Slot(task.key(), sender, location)))
                .ifPresent(file -> removeIf(task, List.of(file), any -> true));
    }

    /** The same for the sender's files of these versions. {@code tasks} are all that the config has. */
    public void discard(List<Task> tasks, String sender, Collection<String> versions) {
        Set<String> wanted = Set.copyOf(versions);
        for (Task task : tasks) {
            removeAll(task, tasks, file -> file.slot().sender().equals(sender) && wanted.contains(file.version()));
        }
    }

    /** The same for the files that nobody has gone on with for PartRetention. */
    public void expire(List<Task> tasks) {
        for (Task task : tasks) {
            for (Unfinished file : removeAll(task, tasks, idle -> hasExpired(task, idle))) {
                LOG.info(
                        "removed the parts of {}, which nobody has gone on with for PartRetention",
                        task.reference(file.slot().file()));
            }
        }
    }

    private boolean hasExpired(Task task, Unfinished file) {
        Duration idle = Duration.between(lastUsed.getOrDefault(file, task.now()), task.now());
        return idle.compareTo(task.settings().get(PartSettings.RETENTION)) > 0
                && byTicket.values().stream()
                        .filter(attempt -> attempt.file.equals(file))
                        .noneMatch(attempt -> attempt.isWriting() || idle.compareTo(BETWEEN_REQUESTS) < 0);
    }

    /** Returns the files that it has removed. It first asks without a file's lock, which a long commit may hold. */
    private List<Unfinished> removeAll(Task task, List<Task> tasks, Predicate<Unfinished> isUnwanted) {
        Map<Location, List<Unfinished>> byFolder = files.values().stream()
                .filter(file -> task.tidiesAfter(file.slot().task(), file.slot().file(), tasks))
                .filter(isUnwanted)
                .sorted(Comparator.comparing(Unfinished::name))
                .collect(Collectors.groupingBy(
                        file -> file.slot().file().parent(), LinkedHashMap::new, Collectors.toList()));
        List<Unfinished> removed = new ArrayList<>();
        byFolder.values().forEach(neighbours -> removed.addAll(removeIf(task, neighbours, isUnwanted)));
        return removed;
    }

    private void remove(Task task, Unfinished file) {
        endAttemptsAt(file);
        removeIf(task, List.of(file), any -> true);
    }

    /**
     * The files are of one folder, which is swept once for them all, since that may list it. This never fails: what it
     * cannot remove is left to the sweep, and what it cannot forget expires.
     */
    private List<Unfinished> removeIf(Task task, List<Unfinished> neighbours, Predicate<Unfinished> isUnwanted) {
        Location first = neighbours.get(0).slot().file();
        List<Unfinished> released = new ArrayList<>();
        try {
            folders.within(task, first, () -> {
                neighbours.stream().filter(file -> releaseIf(file, isUnwanted)).forEach(released::add);
                sweep(task, first.parent());
                tables.remove(released);
            });
        } catch (Failure failure) {
            LOG.debug("{}: cannot discard parts yet: {}", task.key(), failure.getMessage());
        }
        return released;
    }

    private boolean releaseIf(Unfinished file, Predicate<Unfinished> isUnwanted) {
        return locked(file.slot(), () -> {
            if (!file.equals(files.get(file.slot())) || !isUnwanted.test(file)) {
                return false;
            }
            endAttemptsAt(file);
            files.remove(file.slot());
            lastUsed.remove(file);
            folders.names().release(file.name());
            return true;
        });
    }

    private void sweep(Task task, Location folder) {
        try {
            if (task.namespace().rootOf(folder).isPresent()) {
                task.store().sweep(folder, folders.names());
            }
        } catch (Failure notNow) {
            folders.contextOf(task).sweepLater().accept(folder);
        }
    }

    private void endAttemptsAt(Unfinished file) {
        byTicket.forEach((ticket, attempt) -> {
            if (attempt.file.equals(file)) {
                byTicket.remove(ticket);
                attempt.end();
            }
        });
    }

    private <T> T locked(Unfinished.Slot slot, Supplier<T> work) {
        Lock lock = locks.get(slot);
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
