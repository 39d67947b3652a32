package org.longshore.keep;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Refusal;
import org.longshore.spi.SinkWriter;
import org.longshore.task.Task;
import org.longshore.wire.Origin;

/** Chooses the {@link Bin} in which a request keeps the content that it replaces or deletes. */
public final class BinAllocator {
    private final BiConsumer<Task, Area> used;
    private final Environment environment;
    private final Cache<String, Choice> chosen =
            CacheBuilder.newBuilder().maximumSize(10_000).build();
    private final AtomicLong lastTime = new AtomicLong();

    /** A folder's area, and the time of the last request that has seen it there. */
    private record Choice(Area area, Instant seenBy) {}

    /** {@code used} hears of an area before anything is kept in it. */
    public BinAllocator(Environment environment, BiConsumer<Task, Area> used) {
        this.environment = environment;
        this.used = used;
    }

    /** The time for a request's bins. No two requests get the same, so none finds a name in its bins taken. */
    public Instant nextTime() {
        long now = environment.now().toEpochMilli();
        return Instant.ofEpochMilli(lastTime.updateAndGet(last -> Math.max(last + 1, now)));
    }

    /** The bin for a request's changes in a folder, which the sink creates. Empty if their old content is not to be kept. */
    public Optional<Location> binFor(Task task, SinkWriter writer, Location folder, Origin origin, Instant time) {
        if (origin.keep() == Origin.Keep.NOTHING
                || (origin.keep() == Origin.Keep.VERSION && KeepSettings.keepsNoVersions(task.settings()))) {
            return Optional.empty();
        }
        Area.Kind kind = origin.keep() == Origin.Keep.TRASH ? Area.Kind.TRASH : Area.Kind.VERSIONS;
        String key = kind + " " + task.key() + " " + folder.path();
        Choice last = chosen.getIfPresent(key);
        Area area;
        if (last != null
                && (last.seenBy().equals(time)
                        || Area.isFolder(task.store(), last.area().location()))) {
            area = last.area();
        } else {
            area = areaFor(task, writer, folder, kind);
            used.accept(task, area);
        }
        chosen.put(key, new Choice(area, time));
        return Optional.of(Bin.place(area, folder, time, origin.sender(), task));
    }

    /** The highest area, from the root down, in which the sink can keep the files of this folder. */
    public static Area areaFor(Task task, SinkWriter writer, Location folder, Area.Kind kind) {
        Location root = task.namespace().rootOf(folder).orElseThrow();
        Deque<Location> parents = new ArrayDeque<>(List.of(folder));
        while (!parents.getFirst().equals(root)) {
            parents.addFirst(parents.getFirst().parent());
        }
        List<Location> candidates = parents.stream()
                .flatMap(parent -> Area.in(parent, kind, task).stream())
                .map(Area::location)
                .toList();
        try {
            return new Area(writer.firstUsableForKeeping(folder, candidates), kind);
        } catch (Failure failure) {
            throw failure.tag() == Refusal.CANNOT_KEEP
                    ? Failure.denied("there is no place for the " + kind.label() + " of " + task.reference(folder)
                            + ": " + failure.getMessage())
                    : failure;
        }
    }
}
