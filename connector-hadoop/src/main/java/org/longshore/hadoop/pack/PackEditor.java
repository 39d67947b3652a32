package org.longshore.hadoop.pack;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.longshore.config.Settings;
import org.longshore.spi.Attributes;
import org.longshore.spi.Drafts;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Packer;
import org.longshore.spi.Store;

/**
 * Adds, replaces and removes members. A container is replaced whole, so its readers never see a dead member. An editor
 * serves one caller, and never replaces a member at a name that it has just told that caller is free.
 */
final class PackEditor implements Packer {
    private static final int MOST_MEMBERS = 10_000;

    private final Store store;
    private final Catalog catalog;
    private final Settings settings;
    private volatile Set<Location> reportedFree = Set.of();

    PackEditor(Store store, Catalog catalog, Settings settings) {
        this.store = store;
        this.catalog = catalog;
        this.settings = settings;
    }

    @Override
    public int sizeLimit() {
        return settings.get(PackSettings.SIZE_LIMIT).intValue();
    }

    @Override
    public long packSize() {
        return settings.get(PackSettings.PACK_SIZE);
    }

    @Override
    public Optional<Location> containerOf(Entry entry) {
        return Catalog.containerOf(entry);
    }

    @Override
    public Map<Location, Entry> statAll(Location folder, Set<Location> wanted) {
        Map<Location, Entry> found = new HashMap<>();
        List<Pack> packs = survey(folder, entry -> {
                    if (wanted.contains(entry.location())) {
                        found.put(entry.location(), entry);
                    }
                })
                .packs();
        for (Location location : wanted) {
            Entry plain = found.get(location);
            if (plain == null || !plain.isFile()) {
                catalog.find(packs, location).ifPresent(member -> found.put(location, member.entry()));
            }
        }
        reportedFree =
                wanted.stream().filter(location -> !found.containsKey(location)).collect(Collectors.toSet());
        return found;
    }

    private Catalog.Shelf survey(Location folder, Consumer<Entry> others) {
        return store.stat(folder).filter(Entry::isFolder).isPresent()
                ? catalog.survey(folder, others)
                : new Catalog.Shelf(List.of(), List.of(), Set.of());
    }

    @Override
    public Map<Location, Location> change(Change change, Drafts drafts) {
        Catalog.Shelf shelf = survey(change.folder(), other -> {});
        Map<Location, Location> containers = new HashMap<>();
        Map<Pack, Map<String, Optional<Member>>> edits = new LinkedHashMap<>();
        List<Member> fresh = new ArrayList<>();
        for (Member put : change.puts()) {
            catalog.find(shelf.packs(), put.location())
                    .ifPresentOrElse(
                            found -> {
                                if (reportedFree.contains(put.location())) {
                                    throw NameClaim.taken(
                                            store,
                                            put.location(),
                                            found.pack().container().location());
                                }
                                edits.computeIfAbsent(found.pack(), absent -> new HashMap<>())
                                        .put(found.line().name(), Optional.of(put));
                                containers.put(
                                        put.location(), found.pack().container().location());
                            },
                            () -> fresh.add(put));
        }
        change.removals()
                .forEach(location -> catalog.find(shelf.packs(), location)
                        .ifPresent(found -> edits.computeIfAbsent(found.pack(), absent -> new HashMap<>())
                                .put(found.line().name(), Optional.empty())));
        boolean partlyDone = false;
        try {
            // Another connector's index with no container may be one whose container is about to appear.
            shelf.stale().stream()
                    .filter(index -> index.owner().equals(drafts.owner())
                            || shelf.containers().contains(index.container()))
                    .forEach(index -> store.remove(index.location()));
            for (List<Member> members : split(fresh)) {
                Location container = create(change.folder(), members, drafts);
                members.forEach(member -> containers.put(member.location(), container));
                partlyDone = true;
            }
            for (Map.Entry<Pack, Map<String, Optional<Member>>> edit : edits.entrySet()) {
                rewrite(edit.getKey(), edit.getValue(), change.kept(), drafts);
                partlyDone = true;
            }
            return containers;
        } catch (IOException e) {
            throw Failure.unavailable("cannot pack files in "
                    + store.namespace().reference(change.folder()) + ": " + Failure.reasonOf(e));
        } catch (Failure failure) {
            // Any other fault would tell the sender that nothing had landed. Its retry adopts what did.
            throw partlyDone ? Failure.unavailable(failure.getMessage()) : failure;
        } finally {
            catalog.changed();
        }
    }

    private List<List<Member>> split(List<Member> members) {
        List<List<Member>> groups = new ArrayList<>();
        long packSize = packSize();
        long bytes = 0;
        for (Member member : members) {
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

    private Location create(Location folder, List<Member> members, Drafts drafts) throws IOException {
        Location container = Pack.newContainer(
                folder,
                drafts.owner(),
                settings.get(PackSettings.FORMAT).extension(settings.get(PackSettings.COMPRESS)));
        List<Index.Line> lines =
                members.stream().map(member -> lineOf(member, false)).toList();
        try (PackWriter writer = writer(drafts, container, lines)) {
            for (int i = 0; i < lines.size(); i++) {
                writer.add(lines.get(i), members.get(i).bytes().get());
            }
            Set<String> names = lines.stream().map(Index.Line::name).collect(Collectors.toSet());
            Location index = writer.publishIndex(container);
            try {
                new NameClaim(store, catalog, drafts.owner(), folder, names).confirm();
            } catch (Failure refused) {
                store.remove(index);
                throw refused;
            }
            writer.publishContainer(container, false);
        }
        return container;
    }

    /** An edit with no member is a removal. */
    private void rewrite(Pack pack, Map<String, Optional<Member>> edits, Map<Location, Location> bins, Drafts drafts)
            throws IOException {
        Map<String, Index.Line> kept = new LinkedHashMap<>(catalog.index(pack).members());
        Location container = pack.container().location();
        Map<Location, Map<String, Index.Line>> earlier = new HashMap<>();
        for (String name : edits.keySet()) {
            Location bin = bins.get(container.parent().child(name));
            if (bin != null) {
                // It may be the only copy of that content.
                Index.Line line = requireNonNull(kept.get(name));
                earlier.computeIfAbsent(bin, absent -> new HashMap<>())
                        .put(name, store.canSync() ? line.madeDurable() : line);
            }
        }
        edits.forEach((name, edit) -> edit.ifPresentOrElse(
                member -> kept.put(
                        name, lineOf(member, requireNonNull(kept.get(name)).durable())),
                () -> kept.remove(name)));
        for (Map.Entry<Location, Map<String, Index.Line>> bin : earlier.entrySet()) {
            try (PackWriter writer = writer(drafts, container, bin.getValue().values())) {
                copy(pack, bin.getValue(), Map.of(), writer);
                writer.publish(bin.getKey().child(container.name()), false);
            }
        }
        if (kept.isEmpty()) {
            store.remove(container);
            removeOld(pack.index());
            return;
        }
        try (PackWriter writer = writer(drafts, container, kept.values())) {
            copy(pack, kept, edits, writer);
            if (!writer.publish(container, true).equals(pack.index())) {
                removeOld(pack.index());
            }
        }
    }

    private void removeOld(Location index) {
        try {
            store.remove(index);
        } catch (Failure afterTheChange) {
            throw Failure.unavailable(afterTheChange.getMessage());
        }
    }

    private void copy(Pack pack, Map<String, Index.Line> lines, Map<String, Optional<Member>> edits, PackWriter writer)
            throws IOException {
        Map<String, Index.Line> left = new HashMap<>(lines);
        try (Format.Reader reader = Format.of(pack.container().location()).reader(store, pack.container(), 0)) {
            for (Optional<Format.Item> item = reader.next(); item.isPresent(); item = reader.next()) {
                Index.Line line = left.remove(new Location(item.get().path()).name());
                if (line != null) {
                    writer.add(
                            line,
                            edits.getOrDefault(line.name(), Optional.empty())
                                    .map(member -> member.bytes().get())
                                    .orElse(item.get().bytes()));
                }
            }
        } catch (IOException e) {
            if (catalog.isIntact(pack)) {
                throw e;
            }
        }
        if (!left.isEmpty()) {
            // Not a conflict, which would tell a sync that nothing of its own is left there.
            throw Failure.invalid(store.namespace().reference(pack.container().location())
                    + " is damaged, and is left as it is; move it away, then run verify --repair");
        }
    }

    private PackWriter writer(Drafts drafts, Location container, Collection<Index.Line> lines) throws IOException {
        return new PackWriter(drafts, container, lines, settings.get(PackSettings.COMPRESS), settings);
    }

    private static Index.Line lineOf(Member member, boolean wasDurable) {
        Attributes attributes = member.attributes();
        Instant modified = requireNonNullElse(attributes.metadata().modified(), Instant.now());
        return new Index.Line(
                member.location().name(),
                0,
                "",
                attributes.mode(),
                modified.toEpochMilli(),
                wasDurable || attributes.durable(),
                attributes.metadata().fields(),
                null);
    }
}
