package org.longshore.receive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.longshore.receive.write.Sweeper;
import org.longshore.spi.Attributes;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Mutation;
import org.longshore.spi.PendingFile;
import org.longshore.spi.Store;
import org.longshore.spi.Trait;
import org.longshore.state.Database;
import org.longshore.state.Facts;
import org.longshore.task.Task;
import org.longshore.wire.Origin;
import org.longshore.wire.Stamp;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The last run of each sender. It fences off the late requests of earlier runs. It is also kept with the storage, as the empty folder or file {@code .longshore-ledger-SENDER/RUN}, so that a sender can tell whether its ledger is of this storage
 * as it is now.
 */
final class Stamps {
    private static final Logger LOG = LoggerFactory.getLogger(Stamps.class);

    private final Facts facts;
    private final Map<String, Long> latest = new ConcurrentHashMap<>();

    private final Sweeper sweeper;

    Stamps(Database database, Sweeper sweeper) {
        this.sweeper = sweeper;
        facts = new Facts(database);
    }

    /** Refuses a change from a run that a later one has overtaken. */
    public void requireCurrent(Origin origin) {
        if (!origin.sender().isEmpty() && origin.run() < remembered(origin.sender())) {
            throw Failure.conflict("this request has arrived after a later run of its sender, so it is refused");
        }
    }

    public long remembered(String sender) {
        return latest.computeIfAbsent(
                sender,
                absent -> facts.get("sender " + sender).map(Long::valueOf).orElse(0L));
    }

    public Stamp read(String sender, Task task, Location anchor) {
        return new Stamp(
                stored(task.store(), folderOf(sender, anchor)).stream()
                        .max(Long::compare)
                        .orElse(0L),
                remembered(sender));
    }

    /** Where the storage refuses it, as under a full quota, the connector's own record must do. */
    public Stamp advance(String sender, long run, Task task, Location anchor) {
        long last = latest.merge(sender, Math.max(run, remembered(sender)), Math::max);
        facts.put("sender " + sender, Long.toString(last));
        Store store = task.store();
        Location folder = folderOf(sender, anchor);
        try {
            create(task, folder.child(Long.toString(last)));
            List<Long> all = stored(store, folder);
            all.stream()
                    .filter(earlier -> earlier < last)
                    .forEach(earlier -> store.remove(folder.child(earlier.toString())));
            return new Stamp(all.stream().max(Long::compare).orElse(0L), last);
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
            LOG.debug("{}: the stamp is not stored: {}", task.key(), failure.getMessage());
            return read(sender, task, anchor);
        }
    }

    /** An empty folder costs the least. A store that has no folders gets an empty file. */
    private void create(Task task, Location stamp) {
        if (task.has(Trait.FOLDERS)) {
            task.store().createFolder(stamp, 0777);
            return;
        }
        Attributes attributes = new Attributes(Attributes.DEFAULT_MODE, Metadata.NONE, false, task.settings());
        try (Sweeper.Session session = sweeper.open(List.of(Sweeper.folderOf(task, stamp)));
                PendingFile empty = session.writer(task).upload(stamp, attributes)) {
            empty.seal();
            session.writer(task).commitOne(new Mutation.Put(empty, null, null));
        }
    }

    private static Location folderOf(String sender, Location anchor) {
        return anchor.child(Location.RESERVED_PREFIX + "ledger-" + sender);
    }

    private static List<Long> stored(Store store, Location folder) {
        List<String> names = new ArrayList<>();
        try {
            store.list(folder, entry -> names.add(entry.location().name()), (name, failure) -> {});
        } catch (Failure failure) {
            if (failure.fault() == Fault.UNAVAILABLE) {
                throw failure;
            }
        }
        return names.stream()
                .filter(name -> name.matches("[0-9]{1,18}"))
                .map(Long::valueOf)
                .toList();
    }
}
