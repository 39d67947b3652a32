package org.longshore.receive;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Attributes;
import org.longshore.spi.Drafts;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Staged;
import org.longshore.state.StagingJournal;
import org.longshore.task.Task;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Names temporary files and sweeps up those that were left behind. A name holds the id of the connector's state,
 * which only one process can hold, so a file with that id that this process is not writing is an orphan.
 */
public final class Temporaries {
    private static final Logger LOG = LoggerFactory.getLogger(Temporaries.class);

    private final String connectorId;
    private final String prefix;
    private final @Nullable StagingJournal journal;
    private final Set<Location> live = ConcurrentHashMap.newKeySet();
    private final Set<StagingJournal.Folder> littered = ConcurrentHashMap.newKeySet();
    /** The journal's folders, each with the number of requests that use it. */
    private final Map<StagingJournal.Folder, Integer> users = new HashMap<>();

    /** A {@link Worker} has no journal, because its engine knows the folders. */
    public Temporaries(String connectorId, @Nullable StagingJournal journal) {
        this.prefix = Location.RESERVED_PREFIX + connectorId + "-";
        this.connectorId = connectorId;
        this.journal = journal;
        littered.addAll(journal == null ? List.of() : journal.all());
        littered.forEach(folder -> users.put(folder, 0));
    }

    /** Records the folders before anything is staged in them. The result gives them back. */
    synchronized Runnable use(Set<StagingJournal.Folder> folders) {
        requireNonNull(journal)
                .add(folders.stream()
                        .filter(folder -> !users.containsKey(folder))
                        .toList());
        folders.forEach(folder -> users.merge(folder, 1, Integer::sum));
        return () -> release(folders);
    }

    private synchronized void release(Set<StagingJournal.Folder> folders) {
        folders.forEach(folder -> users.merge(folder, -1, Integer::sum));
    }

    public Drafts of(Task task) {
        return new Drafts() {
            @Override
            public String owner() {
                return connectorId;
            }

            @Override
            public Draft start(Location folder, Attributes attributes) {
                // Not built on the real name, which may already be as long as a name can be.
                String name = prefix
                        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + ".tmp";
                return new Temporary(task, folder.child(name), attributes);
            }
        };
    }

    /** Removes orphans. A folder that cannot be swept now is tried again at the next call. */
    public void sweep(List<Task> tasks) {
        for (Task task : tasks) {
            for (StagingJournal.Folder folder : List.copyOf(littered)) {
                if (folder.task().equals(task.key()) && littered.remove(folder)) {
                    try {
                        sweep(task, folder.location());
                    } catch (Failure failure) {
                        LOG.debug("{}: cannot sweep yet: {}", task.key(), failure.getMessage());
                        littered.add(folder);
                    }
                }
            }
        }
        forgetIdleFolders();
    }

    void sweep(Task task, Location folder) {
        if (task.namespace().rootOf(folder).isPresent()
                && task.store().stat(folder).filter(Entry::isFolder).isPresent()) {
            task.store()
                    .list(
                            folder,
                            entry -> {
                                if (entry.location().name().startsWith(prefix) && !live.contains(entry.location())) {
                                    task.store().remove(entry.location());
                                }
                            },
                            (name, failure) -> {});
        }
    }

    private synchronized void forgetIdleFolders() {
        List<StagingJournal.Folder> idle = users.entrySet().stream()
                .filter(folder -> folder.getValue() == 0 && !littered.contains(folder.getKey()))
                .map(Map.Entry::getKey)
                .toList();
        requireNonNull(journal).remove(idle);
        idle.forEach(users::remove);
    }

    /** Created in the store at its first write. */
    private final class Temporary extends Drafts.Draft {
        private final Task task;
        private final Location temporary;
        private final Attributes attributes;
        private @Nullable Staged staged;
        private boolean mayExist;

        private Temporary(Task task, Location temporary, Attributes attributes) {
            this.task = task;
            this.temporary = temporary;
            this.attributes = attributes;
        }

        private Staged staged() {
            if (staged == null) {
                live.add(temporary);
                mayExist = true;
                staged = task.store().stage(temporary, attributes);
            }
            return staged;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            staged().write(bytes, offset, length);
        }

        @Override
        public void seal() {
            staged().seal();
        }

        @Override
        public void publish(Location target, boolean replace) {
            staged().publish(target, replace);
            mayExist = false;
        }

        @Override
        public void close() {
            try {
                if (mayExist) {
                    if (staged != null) {
                        staged.abort();
                    }
                    task.store().remove(temporary);
                }
                live.remove(temporary);
            } catch (Failure notNow) {
                live.remove(temporary);
                littered.add(new StagingJournal.Folder(task.key(), temporary.parent()));
            }
        }
    }
}
