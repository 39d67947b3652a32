package org.longshore.hadoop.pack;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.longshore.config.Settings;
import org.longshore.spi.Attributes;
import org.longshore.spi.CommitResult;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.spi.Mutation;
import org.longshore.spi.PendingFile;
import org.longshore.spi.SinkWriter;
import org.longshore.spi.Store;
import org.longshore.spi.Trait;
import org.longshore.spi.WriteContext;

/**
 * Adds, replaces, updates and removes the members of one folder, and writes each affected container once. A container
 * is replaced whole, so its readers never see a dead member.
 */
final class PackEditor {
    private static final int MOST_MEMBERS = 10_000;

    private final Store store;
    private final SinkWriter sink;
    private final Catalog catalog;
    private final WriteContext context;
    private final Location folder;
    private final Map<Location, CommitResult> results = new HashMap<>();

    /** Whether the container that is being written has changed already. */
    private boolean partlyDone;

    /** Once the storage is down, no further container is tried. */
    private @Nullable Failure outage;

    /** {@code store} and {@code sink} are the ones that hold the containers. */
    PackEditor(Store store, SinkWriter sink, Catalog catalog, WriteContext context, Location folder) {
        this.store = store;
        this.sink = sink;
        this.catalog = catalog;
        this.context = context;
        this.folder = folder;
    }

    /**
     * Makes the changes, and returns a result for each member that they concern. A container that cannot be written fails
     * only the changes to its own members.
     *
     * @param shadowed files that stand on their own, so that any member of the same name is dropped
     */
    Map<Location, CommitResult> apply(List<Mutation> changes, List<Location> shadowed) {
        Set<Location> named = changes.stream().map(Mutation::location).collect(Collectors.toSet());
        Catalog.Listing listing = catalog.surveyIfThere(folder, other -> {
            if (other.isFile() && named.contains(other.location())) {
                throw Mutation.conditionFailed(store.namespace().reference(other.location()));
            }
        });
        Map<Pack, Map<String, Mutation>> edits = new LinkedHashMap<>();
        BiConsumer<Catalog.Found, Mutation> edit =
                (found, change) -> edits.computeIfAbsent(found.pack(), absent -> new LinkedHashMap<>())
                        .put(found.line().name(), change);
        List<SpooledFile> fresh = new ArrayList<>();
        for (Mutation change : changes) {
            Optional<Catalog.Found> member = catalog.find(listing.packs(), change.location());
            requireCondition(change, member);
            if (member.isPresent()) {
                edit.accept(member.get(), change);

            } else {
                fresh.add((SpooledFile) ((Mutation.Put) change).content());
            }
        }
        shadowed.forEach(file -> catalog.find(listing.packs(), file)
                .ifPresent(member -> edit.accept(member, new Mutation.Delete(member.entry(), null))));
        try {
            removeStaleIndexes(listing);
            split(fresh).forEach(members -> write(members.stream().map(SpooledFile::file), () -> create(members)));
            edits.forEach((pack, own) -> write(own.values().stream().map(Mutation::location), () -> {
                rewrite(pack, own);
                return pack.container().location();
            }));
            return results;
        } finally {
            catalog.changed();
        }
    }

    /** {@code step} writes one container, and returns where that is. */
    private void write(Stream<Location> members, IOSupplier<Location> step) {
        partlyDone = false;
        CommitResult result = outage != null
                ? new CommitResult.Failed(outage.inDoubt(false))
                : CommitResult.of(() -> {
                    try {
                        return step.get();
                    } catch (IOException e) {
                        throw Failure.unavailable("cannot pack files in "
                                + store.namespace().reference(folder) + ": " + Failure.reasonOf(e));
                    } catch (Failure failure) {
                        throw partlyDone ? failure.inDoubt(true) : failure;
                    }
                });
        if (result instanceof CommitResult.Failed failed && failed.failure().fault() == Fault.UNAVAILABLE) {
            outage = failed.failure();
        }
        members.forEach(member -> results.put(member, result));
    }

    private void requireCondition(Mutation change, Optional<Catalog.Found> member) {
        Entry expected = change instanceof Mutation.Put put
                ? put.expected()
                : change instanceof Mutation.Delete delete ? delete.expected() : ((Mutation.Update) change).file();
        if (expected == null && member.isPresent()) {
            // Core is not asked to decide anew, because only one connector may change a folder's members.
            throw NameClaim.taken(
                    store, change.location(), member.get().pack().container().location());
        }
        if (expected != null
                && member.filter(found -> found.entry().version().equals(expected.version()))
                        .isEmpty()) {
            throw Mutation.conditionFailed(store.namespace().reference(change.location()));
        }
    }

    /** Another connector's index with no container stays, because its container may be about to appear. */
    private void removeStaleIndexes(Catalog.Listing listing) {
        listing.stale().stream()
                .filter(index -> index.owner().equals(context.names().owner())
                        || listing.containers().contains(index.container()))
                .forEach(index -> store.remove(index.location()));
    }

    private List<List<SpooledFile>> split(List<SpooledFile> members) {
        List<List<SpooledFile>> groups = new ArrayList<>();
        long packSize = context.settings().get(PackSettings.PACK_SIZE);
        long bytes = 0;
        for (SpooledFile member : members) {
            if (groups.isEmpty()
                    || bytes + member.size() > packSize
                    || groups.get(groups.size() - 1).size() == MOST_MEMBERS) {
                groups.add(new ArrayList<>());
                bytes = 0;
            }
            groups.get(groups.size() - 1).add(member);
            bytes += member.size();
        }
        return groups;
    }

    private Location create(List<SpooledFile> members) throws IOException {
        Settings settings = context.settings();
        Location container = Pack.newContainer(
                folder, context, settings.get(PackSettings.FORMAT).extension(settings.get(PackSettings.COMPRESS)));
        List<Index.Line> lines =
                members.stream().map(member -> lineOf(member, false)).toList();
        try (PackWriter writer = new PackWriter(sink, folder, container, lines, settings)) {
            for (int i = 0; i < lines.size(); i++) {
                writer.add(lines.get(i), members.get(i).bytes());
            }
            Location index = writer.seal();
            writer.commitIndex(index, null);
            Set<String> names = lines.stream().map(Index.Line::name).collect(Collectors.toSet());
            try {
                new NameClaim(
                                store,
                                catalog,
                                context.environment(),
                                context.names().owner(),
                                folder,
                                names)
                        .confirm();
            } catch (Failure refused) {
                store.remove(index);
                throw refused;
            }
            writer.commitContainer(null);
        }
        return container;
    }

    private void rewrite(Pack pack, Map<String, Mutation> edits) throws IOException {
        Map<String, Index.Line> members =
                new LinkedHashMap<>(catalog.index(pack).members());
        Map<Location, Map<String, Index.Line>> toKeep = new LinkedHashMap<>();
        Map<String, SpooledFile> newContent = new HashMap<>();
        edits.forEach((name, change) -> {
            Index.Line old = requireNonNull(members.get(name));
            Location keepIn = null;
            if (change instanceof Mutation.Put put) {
                keepIn = put.keepIn();
                newContent.put(name, (SpooledFile) put.content());
                members.put(name, lineOf(put.content(), old.durable()));
            } else if (change instanceof Mutation.Delete delete) {
                keepIn = delete.keepIn();
                members.remove(name);
            } else if (change instanceof Mutation.Update update) {
                members.put(name, old.updated(update.metadata(), update.widestMode()));
            }
            if (keepIn != null) {
                // It may be the only copy of that content.
                toKeep.computeIfAbsent(keepIn, absent -> new HashMap<>())
                        .put(name, store.traits().has(Trait.DURABLE) ? old.madeDurable() : old);
            }
        });
        Location container = pack.container().location();
        for (Map.Entry<Location, Map<String, Index.Line>> bin : toKeep.entrySet()) {
            store.createFolder(bin.getKey(), Attributes.PRIVATE_FOLDER);
            // An earlier commit of the same request may have kept other members of this container there.
            Location to = Pack.newContainer(
                    bin.getKey(),
                    context,
                    container.name().substring(container.name().indexOf('.')));
            try (PackWriter writer =
                    new PackWriter(sink, folder, to, bin.getValue().values(), context.settings())) {
                copy(pack, bin.getValue(), Map.of(), writer);
                writer.commitIndex(writer.seal(), null);
                writer.commitContainer(null);
            }
        }
        boolean sameIndex = false;
        if (members.isEmpty()) {
            store.remove(container);
        } else {
            try (PackWriter writer = new PackWriter(sink, folder, container, members.values(), context.settings())) {
                copy(pack, members, newContent, writer);
                Location index = writer.seal();
                sameIndex = index.equals(pack.index());
                writer.commitIndex(index, sameIndex ? store.stat(index).orElse(null) : null);
                partlyDone |= sameIndex;
                writer.commitContainer(pack.container());
            }
        }
        partlyDone = true;
        if (!sameIndex) {
            store.remove(pack.index());
        }
    }

    private void copy(Pack pack, Map<String, Index.Line> lines, Map<String, SpooledFile> newContent, PackWriter writer)
            throws IOException {
        Map<String, Index.Line> left = new HashMap<>(lines);
        try (Format.Reader reader = Format.of(pack.container().location()).reader(store, pack.container(), 0)) {
            for (Optional<Format.Item> item = reader.next(); item.isPresent(); item = reader.next()) {
                Index.Line line = left.remove(new Location(item.get().path()).name());
                if (line != null) {
                    SpooledFile replacement = newContent.get(line.name());
                    writer.add(line, replacement == null ? item.get().bytes() : replacement.bytes());
                }
            }
        } catch (IOException e) {
            if (catalog.isIntact(pack)) {
                throw e;
            }
        }
        if (!left.isEmpty()) {
            throw Failure.invalid(store.namespace().reference(pack.container().location())
                    + " is damaged, and is left as it is; move it away, then run verify --repair");
        }
    }

    private Index.Line lineOf(PendingFile member, boolean wasDurable) {
        Attributes attributes = member.attributes();
        Instant modified = requireNonNullElse(
                attributes.metadata().modified(), context.environment().now());
        return new Index.Line(
                member.file().name(),
                0,
                "",
                attributes.mode(),
                modified.toEpochMilli(),
                wasDurable || attributes.durable(),
                attributes.metadata().fields(),
                null);
    }
}
