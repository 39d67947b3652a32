package org.longshore.layers.pack;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.longshore.spi.Attributes;
import org.longshore.spi.CommitResult;
import org.longshore.spi.ContainerFormat;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Location;
import org.longshore.spi.Mutation;
import org.longshore.spi.PendingFile;
import org.longshore.spi.Refusal;
import org.longshore.spi.SinkWriter;
import org.longshore.spi.Store;
import org.longshore.spi.WriteContext;

/** Commits a folder's small files as members of containers, and passes its other files on to the wrapped sink. */
final class PackingWriter implements SinkWriter {
    /** Files up to this size wait on this host even if they are not packed, so one that is there already costs no write. */
    private static final long ALWAYS_HELD = 1 << 20;

    private final PackedStore view;
    private final Store store;
    private final SinkWriter plain;
    private final Catalog catalog;
    private final Formats formats;
    private final WriteContext context;
    private final MemberSpool spool;
    private final long sizeLimit;

    /** The packs of each folder. The catalog's own cache is of no use here, since each move changes two folders. */
    private final Map<Location, List<Pack>> packsForMoves = new ConcurrentHashMap<>();

    /** {@code view} shows members as files, and {@code store} is the one that it wraps. */
    PackingWriter(PackedStore view, Store store, Catalog catalog, Formats formats, WriteContext context) {
        this.formats = formats;
        this.view = view;
        this.store = store;
        this.catalog = catalog;
        this.context = context;
        plain = store.begin(context);
        spool = new MemberSpool(context);
        sizeLimit = context.settings().get(PackSettings.SIZE_LIMIT);
    }

    @Override
    public PendingFile upload(Location file, Attributes attributes, Location workFolder) {
        return new SpooledFile(
                file,
                attributes,
                spool,
                file.isReserved() ? 0 : Math.max(sizeLimit, ALWAYS_HELD),
                () -> plain.upload(file, attributes, workFolder));
    }

    @Override
    public Location firstUsableForKeeping(Location folder, List<Location> candidates) {
        return plain.firstUsableForKeeping(folder, candidates);
    }

    /**
     * A file that stands on its own hides a member of the same name. So it is written before that member is dropped,
     * and deleted after it: at no moment is the name missing, and no dead member comes back to life.
     */
    @Override
    public List<CommitResult> commit(List<Mutation> changes) {
        Map<Location, CommitResult> results = new HashMap<>();
        List<Mutation> ofMembers = new ArrayList<>();
        List<Location> written = new ArrayList<>();
        List<Mutation> afterwards = new ArrayList<>();
        for (Mutation change : changes) {
            if (change instanceof Mutation.Update update && isMember(update.file()) && changesNothing(update)) {
                results.put(change.location(), new CommitResult.Done(view.storedAt(update.file())));
            } else if (concernsMember(change)) {
                ofMembers.add(change);
            } else if (change instanceof Mutation.Put put) {
                CommitResult result = CommitResult.of(() -> putAlone(put));
                results.put(put.location(), result);
                if (result instanceof CommitResult.Done) {
                    written.add(put.location());
                }
            } else {
                afterwards.add(change);
            }
        }
        try {
            List<Location> shadowed = Stream.concat(
                            written.stream(), afterwards.stream().map(Mutation::location))
                    .toList();
            Map<Location, CommitResult> edited =
                    editor(changes.get(0).location()).apply(ofMembers, shadowed);
            ofMembers.forEach(change -> results.put(change.location(), edited.get(change.location())));
            for (Location file : written) {
                if (edited.get(file) instanceof CommitResult.Failed hidden) {
                    results.put(file, new CommitResult.Failed(hidden.failure().inDoubt(true)));
                }
            }
            afterwards.forEach(change -> results.put(
                    change.location(),
                    edited.get(change.location()) instanceof CommitResult.Failed hidden
                            ? hidden
                            : CommitResult.of(() -> plain.commitOne(change))));
        } catch (Failure failure) {
            written.forEach(file -> results.put(file, new CommitResult.Failed(failure.inDoubt(true))));
            changes.forEach(change -> results.putIfAbsent(change.location(), new CommitResult.Failed(failure)));
        }
        return changes.stream()
                .map(change -> requireNonNull(results.get(change.location())))
                .toList();
    }

    /** A member that the file hides is dropped first, or it would come back to life. */
    @Override
    public Location move(Entry file, Location to, int mode) {
        if (hasMember(to)) {
            throw Mutation.conditionFailed(store.namespace().reference(to));
        }
        if (hasMember(file.location())) {
            editor(file.location())
                    .apply(List.of(), List.of(file.location()))
                    .values()
                    .forEach(CommitResult::orThrow);
        }
        return plain.move(file, to, mode);
    }

    private boolean hasMember(Location file) {
        List<Pack> packs = packsForMoves.computeIfAbsent(
                file.parent(),
                folder -> catalog.surveyIfThere(folder, other -> {}).packs());
        return catalog.find(packs, file).isPresent();
    }

    private PackEditor editor(Location file) {
        packsForMoves.remove(file.parent());
        return new PackEditor(store, plain, catalog, formats, context, file.parent());
    }

    private static boolean changesNothing(Mutation.Update update) {
        return update.metadata().isEmpty() && !update.narrows();
    }

    private static boolean isMember(Entry file) {
        return Catalog.containerOf(file).isPresent();
    }

    /**
     * A file that stands on its own stays so, however small it gets. Hadoop jobs pass over such names as _SUCCESS, and
     * would read them as data inside a container.
     */
    private boolean concernsMember(Mutation change) {
        if (change instanceof Mutation.Put put) {
            if (!(put.content() instanceof SpooledFile content)) {
                return false;
            }
            Optional<ContainerFormat> format = put.expected() == null
                    ? context.settings().find(formats.setting())
                    : Catalog.containerOf(put.expected()).map(formats::of);
            return content.isSmallerThan(sizeLimit)
                    && !put.location().isHiddenFromJobs()
                    && !put.location().isReserved()
                    && format.filter(kind -> kind.takes(content::bytes)).isPresent();
        }
        return isMember(
                change instanceof Mutation.Delete delete ? delete.expected() : ((Mutation.Update) change).file());
    }

    private Location putAlone(Mutation.Put put) {
        PendingFile content = put.content() instanceof SpooledFile spooled ? spooled.asPlainFile() : put.content();
        Entry old = put.expected();
        if (old == null || !isMember(old)) {
            return plain.commitOne(new Mutation.Put(content, old, put.keepIn()));
        }
        if (!view.isUnchanged(old)) {
            throw Mutation.conditionFailed(store.namespace().reference(old.location()));
        }
        if (put.keepIn() != null) {
            keep(old, put.keepIn(), content.attributes().mode());
        }
        return plain.commitOne(new Mutation.Put(content, null, null));
    }

    /** Keeps a member that has outgrown its container, before the file that replaces it hides it. */
    private void keep(Entry member, Location keepIn, int widestMode) {
        store.createFolder(keepIn, Attributes.PRIVATE_FOLDER);
        Attributes attributes = Attributes.ofCopy(view, member, widestMode, context.settings());
        try (PendingFile copy = plain.upload(
                keepIn.child(member.location().name()),
                attributes,
                member.location().parent())) {
            copy.fillFrom(view, member);
            plain.commitOne(new Mutation.Put(copy, null, null));
        } catch (Failure failure) {
            if (failure.tag() != Refusal.UNREADABLE) {
                throw failure;
            }
            editor(member.location())
                    .apply(List.of(new Mutation.Delete(member, keepIn)), List.of())
                    .values()
                    .forEach(CommitResult::orThrow);
        }
    }

    @Override
    public void close() {
        spool.close();
        plain.close();
    }
}
