package org.longshore.receive;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.longshore.keep.Keeper;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Drafts;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Staged;
import org.longshore.spi.Store;
import org.longshore.state.StagingJournal;
import org.longshore.task.Task;
import org.longshore.wire.Origin;
import org.longshore.wire.Outcome;

/** Lands one document whole or not at all: stage it under a hidden name, check it, then rename it into place. */
public final class Lander {
    private final Temporaries temporaries;
    private final Keeper keeper;
    private final Consumer<Origin> fence;
    private final Locks locks = new Locks();
    private final ReadWriteLock quotaLock = new ReentrantReadWriteLock();
    /** A guess at the next document, which only saves time: copies that are there already come in runs too. */
    private volatile boolean lastWasNew;

    /** {@code fence} throws for a change that comes too late. It is asked with the file locked. */
    public Lander(Temporaries temporaries, Keeper keeper, Consumer<Origin> fence) {
        this.keeper = keeper;
        this.fence = fence;
        this.temporaries = temporaries;
    }

    Outcome land(Order order, Content content, Attributes attributes) {
        try {
            return content instanceof Content.Streamed
                    ? attempt(order, content, attributes)
                    : attemptHeld(order, content, attributes);
        } catch (Failure failure) {
            return order.failed(failure);
        }
    }

    private Outcome attemptHeld(Order order, Content content, Attributes attributes) {
        try {
            return holding(quotaLock.readLock(), () -> attempt(order, content, attributes));
        } catch (Failure failure) {
            if (failure.tag() != Staged.Refusal.NO_ROOM) {
                throw failure;
            }
            // HDFS charges each open file a whole block, so this one gets a second try with no other small one beside
            // it.
            return holding(quotaLock.writeLock(), () -> attempt(order, content, attributes));
        }
    }

    private static Outcome holding(Lock lock, Supplier<Outcome> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    private Outcome attempt(Order order, Content content, Attributes attributes) {
        try (Drafts.Draft draft =
                temporaries.of(order.task()).start(order.location().parent(), attributes)) {
            if (content instanceof Content.Streamed streamed) {
                // The lock is not held while bytes arrive: a stalled request must not hold up its own retry.
                Growth.Watch growth = new Growth.Watch(
                        draft,
                        order.task()
                                .store()
                                .stat(order.location())
                                .map(Entry::size)
                                .orElse(0L));
                Checksum seen = Checksum.copy(streamed.bytes(), growth);
                streamed.check().accept(seen);
                draft.seal();
                return settle(order, new Arrival(seen, growth, attributes.mode()), draft, () -> {});
            }
            byte[] bytes = ((Content.Held) content).bytes().array();
            return settle(
                    order,
                    new Arrival(Checksum.of(bytes), Growth.of(ByteBuffer.wrap(bytes)), attributes.mode()),
                    draft,
                    () -> {
                        draft.write(bytes, 0, bytes.length);
                        draft.seal();
                    });
        } catch (IOException e) {
            throw Content.unreceived(e);
        }
    }

    /** What is known of the new content. */
    private record Arrival(Checksum checksum, Growth growth, int mode) {}

    private Outcome settle(Order order, Arrival arrival, Drafts.Draft draft, Runnable write) {
        Checksum checksum = arrival.checksum();
        return locked(order.task(), order.location(), () -> {
            fence.accept(order.insert().origin());
            // A first copy spares the NameNode a call for each file: a rename that may not replace is its own check.
            if (!lastWasNew || !order.isFirstSending(checksum)) {
                return lookThenPublish(order, arrival, draft, write);
            }
            try {
                write.run();
            } catch (Failure refused) {
                // It may be there already, and need no room.
                return lookThenPublish(order, arrival, draft, () -> {
                    throw refused;
                });
            }
            try {
                draft.publish(order.location(), false);
            } catch (Failure taken) {
                return lookThenPublish(order, arrival, draft, () -> {});
            }
            return receipt(order, checksum, false);
        });
    }

    private Outcome lookThenPublish(Order order, Arrival arrival, Drafts.Draft draft, Runnable write) {
        Checksum checksum = arrival.checksum();
        Store store = order.task().store();
        Entry there = store.stat(order.location()).orElse(null);
        lastWasNew = there == null;
        Verdict verdict = Verdict.on(order, there, checksum);

        if (verdict == Verdict.ADOPT && there != null && isPacked(store, there)) {
            // It was packed under a higher limit. The receipt will say that it stands on its own, so it must.
            verdict = Verdict.REPLACE;
        }
        if (verdict == Verdict.SKIP) {
            return order.skipped();
        }
        if (verdict != Verdict.ADOPT) {
            write.run();
            if (verdict == Verdict.REPLACE && there != null && !arrival.growth().continues(store, there)) {
                binFor(order.task(), order.location().parent(), order.insert().origin(), order.time())
                        .ifPresent(bin ->
                                Keeper.copy(order.task(), there, bin, arrival.mode(), temporaries.of(order.task())));
            }
            draft.publish(order.location(), verdict == Verdict.REPLACE);
        } else if (!order.fields().isEmpty()) {
            store.update(order.location(), new Metadata(null, null, order.fields()));
        }
        return receipt(order, checksum, verdict == Verdict.ADOPT);
    }

    private static Outcome receipt(Order order, Checksum checksum, boolean adopted) {
        Store store = order.task().store();
        return order.landed(
                store.packer().isPresent() ? order.location() : store.storedAt(order.location()), checksum, adopted);
    }

    private static boolean isPacked(Store store, Entry file) {
        return store.packer().flatMap(packer -> packer.containerOf(file)).isPresent();
    }

    /** Moves a file to the trash or, if its origin says so, to its versions. For a sync, it is no error if it is gone. */
    public void delete(Task task, Deletion deletion, Instant time) {
        Location location = deletion.location();
        changing(task, location, () -> {
            fence.accept(deletion.origin());
            Optional<Entry> file = deletion.sent() == null
                    ? Optional.of(task.file(location))
                    : task.store().stat(location).filter(Entry::isFile);
            file.ifPresent(there -> {
                Verdict.objectionToDeleting(task, there, deletion.sent()).ifPresent(conflict -> {
                    throw conflict;
                });
                binFor(task, location.parent(), deletion.origin(), time)
                        .ifPresentOrElse(
                                bin -> task.store().moveAside(location, bin.child(location.name())),
                                () -> task.store().remove(location));
            });
            return file;
        });
    }

    /** See {@link Keeper#nextTime}. */
    public Instant nextTime() {
        return keeper.nextTime();
    }

    Optional<Location> binFor(Task task, Location folder, Origin origin, Instant time) {
        return keeper.binFor(task, folder, origin, time, temporaries.of(task));
    }

    public void requireCurrent(Origin origin) {
        fence.accept(origin);
    }

    /** Work that may stage files beside this one, with the file locked. */
    <T> T changing(Task task, Location file, Supplier<T> work) {
        Runnable giveBack = temporaries.use(Set.of(new StagingJournal.Folder(task.key(), file.parent())));
        try {
            return locked(task, file, work);
        } finally {
            giveBack.run();
        }
    }

    public Optional<PackedFiles> packedFiles(Task task) {
        return task.store().packer().map(packer -> new PackedFiles(this, task, packer));
    }

    /** Where files are packed, any of a folder's files can share a container, so the lock is the folder's. */
    <T> T locked(Task task, Location file, Supplier<T> work) {
        return locks.holding(task.reference(task.store().packer().isPresent() ? file.parent() : file), work);
    }

    Temporaries temporaries() {
        return temporaries;
    }
}
