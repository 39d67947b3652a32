package org.longshore.receive;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.longshore.spi.Attributes;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Field;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Packer;
import org.longshore.task.Task;
import org.longshore.wire.Origin;

/** Deletes and updates files that are members of containers. */
public record PackedFiles(Lander lander, Task task, Packer packer) {

    /** New times and fields for a file, and the widest mode that it may keep. */
    public record Update(Location location, Metadata metadata, int mode) {
        public Update(Location location, Metadata metadata) {
            this(location, metadata, 0777);
        }
    }

    /**
     * Deletes those of one folder's files that are packed, rewriting each container once.
     *
     * @return for each of those, why it stays, if it does
     */
    public Map<Location, Optional<Failure>> delete(Location folder, List<Deletion> deletions, Instant now) {
        Map<Location, Optional<Failure>> results = new HashMap<>();
        try {
            return lander.changing(task, deletions.get(0).location(), () -> {
                Map<Location, Entry> present = packer.statAll(
                        folder, deletions.stream().map(Deletion::location).collect(Collectors.toSet()));
                Set<Location> removals = new HashSet<>();
                Map<Location, Location> kept = new HashMap<>();
                Map<Origin, Optional<Location>> bins = new HashMap<>();
                for (Deletion deletion : deletions) {
                    lander.requireCurrent(deletion.origin());
                    Entry there = present.get(deletion.location());
                    if (there != null && packer.containerOf(there).isPresent()) {
                        results.put(there.location(), Verdict.objectionToDeleting(task, there, deletion.sent()));
                    }
                    // A file that stands on its own may still hide a member, which must not come back to life.
                    if (there != null
                            && results.getOrDefault(there.location(), Optional.empty())
                                    .isEmpty()) {
                        removals.add(there.location());
                        if (packer.containerOf(there).isPresent()) {
                            bins.computeIfAbsent(deletion.origin(), origin -> lander.binFor(task, folder, origin, now))
                                    .ifPresent(bin -> kept.put(there.location(), bin));
                        }
                    }
                }
                packer.change(
                        new Packer.Change(folder, List.of(), removals, kept),
                        lander.temporaries().of(task));
                return results;
            });
        } catch (Failure failure) {
            // A conflict would tell the sender that these files are no longer its own.
            Failure kept = failure.fault() == Fault.CONFLICT ? Failure.invalid(failure.getMessage()) : failure;
            deletions.forEach(deletion -> results.put(deletion.location(), Optional.of(kept)));
            return results;
        }
    }

    /**
     * Updates those of one folder's files that are packed, rewriting each container once.
     *
     * @return for each of those, why it is unchanged, if it is
     */
    public Map<Location, Optional<Failure>> update(Location folder, List<Update> updates) {
        Map<Location, Optional<Failure>> results = new HashMap<>();
        try {
            return lander.changing(task, updates.get(0).location(), () -> {
                Map<Location, Entry> present = packer.statAll(
                        folder, updates.stream().map(Update::location).collect(Collectors.toSet()));
                Map<Location, Packer.Member> members = new HashMap<>();
                for (Update update : updates) {
                    Entry file = present.get(update.location());
                    if (file != null && packer.containerOf(file).isPresent()) {
                        Packer.Member earlier = members.get(file.location());
                        Metadata old = earlier != null
                                ? earlier.attributes().metadata()
                                : new Metadata(
                                        file.modified(), null, task.store().fields(file.location()));
                        members.put(file.location(), member(file, merged(old, update.metadata()), update.mode()));
                        results.put(file.location(), Optional.empty());
                    }
                }
                packer.change(
                        new Packer.Change(folder, List.copyOf(members.values()), Set.of(), Map.of()),
                        lander.temporaries().of(task));
                return results;
            });
        } catch (Failure failure) {
            if (failure.fault() == Fault.FAILED && updates.size() > 1) {
                // One member may be damaged, which is no reason to leave the others as they are.
                int half = updates.size() / 2;
                results.putAll(update(folder, updates.subList(0, half)));
                results.putAll(update(folder, updates.subList(half, updates.size())));
                return results;
            }
            results.replaceAll((location, hopedFor) -> Optional.of(failure));
            return results;
        }
    }

    private static Metadata merged(Metadata old, Metadata update) {
        Stream<Field> kept = old.fields().stream()
                .filter(field ->
                        update.fields().stream().noneMatch(other -> other.name().equals(field.name())));
        return new Metadata(
                update.modified() != null ? update.modified() : old.modified(),
                null,
                Stream.concat(kept, update.fields().stream()).toList());
    }

    private Packer.Member member(Entry file, Metadata metadata, int mode) {
        return new Packer.Member(
                file.location(),
                file.size(),
                () -> bytesOf(file.location()),
                new Attributes(file.mode() & mode, metadata, false, task.settings()));
    }

    private ByteBuffer bytesOf(Location location) {
        try (InputStream content = task.store().open(location, 0)) {
            return ByteBuffer.wrap(content.readAllBytes());
        } catch (IOException e) {
            throw Failure.of("read " + task.reference(location), e);
        }
    }
}
