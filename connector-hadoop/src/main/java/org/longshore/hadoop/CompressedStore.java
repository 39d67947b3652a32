package org.longshore.hadoop;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.longshore.spi.Attributes;
import org.longshore.spi.Checksum;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Field;
import org.longshore.spi.ForwardingStore;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Staged;
import org.longshore.spi.StagingStore;

/**
 * Keeps {@code a.log} as {@code a.log.gz}, and shows it under its own name with its own bytes. An extended attribute
 * tells our files from others, and holds the checksums of both forms.
 */
final class CompressedStore extends ForwardingStore implements StagingStore {
    static final String MARK = "longshore.checksums";
    private static final List<String> HADOOPS_EXTENSIONS =
            List.of(".gz", ".bz2", ".deflate", ".lz4", ".snappy", ".zst");

    private final HadoopStore hadoop;
    private final Codec preferred;

    /** A file as it is stored, and as it is shown. */
    private record Stored(
            Entry file,
            Codec codec,
            @Nullable Checksum original,
            @Nullable Checksum compressed) {
        Entry shownAs(Location location, Entry.Kind kind) {
            return new Entry(
                    location,
                    kind,
                    original == null ? file.size() : original.length(),
                    file.mode(),
                    file.created(),
                    file.modified(),
                    file.accessed(),
                    file.changed(),
                    file.version(),
                    file.inode());
        }
    }

    CompressedStore(HadoopStore store, Codec preferred) {
        super(store);
        this.hadoop = store;
        this.preferred = preferred;
    }

    private Stored inspect(Entry entry) {
        Codec codec = entry.isFile() ? Codec.of(entry.location()) : Codec.NONE;
        Optional<String[]> mark = codec == Codec.NONE
                ? Optional.empty()
                : store.fields(entry.location()).stream()
                        .filter(field -> field.name().equals(MARK))
                        .map(field -> field.value().split(" ", 2))
                        .filter(pair -> pair.length == 2)
                        .findFirst();
        return mark.map(pair -> new Stored(entry, codec, Checksum.parse(pair[0]), Checksum.parse(pair[1])))
                .orElseGet(() -> new Stored(entry, Codec.NONE, null, null));
    }

    /** The file that has this name as it is, or compressed by us. */
    private Optional<Stored> find(Location location) {
        return Stream.of(preferred, Codec.NONE, Codec.GZIP, Codec.BZIP2)
                .distinct()
                .filter(codec -> codec == Codec.NONE || mayBeCompressed(location))
                .flatMap(
                        codec -> store
                                .stat(codec.stored(location))
                                .map(this::inspect)
                                .filter(stored -> stored.codec() == codec)
                                .stream())
                .findFirst();
    }

    // A file that is compressed already stays as it is, or readers would have to expand it twice.
    private boolean mayBeCompressed(Location location) {
        return HADOOPS_EXTENSIONS.stream().noneMatch(location.name()::endsWith)
                && !location.isHiddenFromJobs()
                && !namespace().roots().contains(location)
                && !location.equals(Location.TOP);
    }

    @Override
    public Location storedAt(Entry file) {
        return storedAt(file.location());
    }

    private Location storedAt(Location file) {
        return find(file).map(stored -> stored.file().location()).orElse(file);
    }

    @Override
    public void list(Location folder, Consumer<Entry> entries, BiConsumer<Location, Failure> unreadable) {
        requireNoFileAt(folder);
        store.list(
                folder,
                entry -> {
                    Stored stored;
                    try {
                        stored = inspect(entry);
                    } catch (Failure failure) {
                        if (failure.fault() != Fault.NOT_FOUND) {
                            unreadable.accept(entry.location(), failure);
                        }
                        return;
                    }
                    entries.accept(stored.shownAs(stored.codec().original(entry.location()), entry.kind()));
                },
                unreadable);
    }

    @Override
    public Optional<Entry> stat(Location location) {
        return find(location)
                .map(stored -> stored.shownAs(location, stored.file().kind()));
    }

    @Override
    public boolean isBeingWritten(Location file) {
        return store.isBeingWritten(storedAt(file));
    }

    @Override
    public InputStream open(Location file, long offset) {
        Stored stored = find(file).filter(found -> found.codec() != Codec.NONE).orElse(null);
        if (stored == null) {
            return store.open(file, offset);
        }
        InputStream raw = store.open(stored.file().location(), 0);
        try {
            InputStream content = stored.codec().expand(raw);
            IOUtils.skip(content, offset);
            return content;
        } catch (IOException e) {
            IOUtils.closeQuietly(raw);
            throw Failure.of("expand " + namespace().reference(stored.file().location()), e);
        }
    }

    /** A file whose stored bytes have changed is given their checksum, which matches nothing, so verify sees it. */
    @Override
    public Checksum checksum(Entry file) {
        Stored stored = find(file.location())
                .orElseThrow(() -> Failure.notFound(namespace().reference(file.location()) + " does not exist"));
        Checksum found = store.checksum(stored.file());
        return stored.original() != null && found.equals(stored.compressed())
                ? stored.original()
                : new Checksum(found.crc32c(), file.size());
    }

    @Override
    public Staged stage(Location temporary, Attributes attributes) {
        requireNoFileAt(temporary.parent());
        HadoopStaged staged = hadoop.stage(temporary, checked(attributes));
        return new CompressedStaged(
                staged,
                head -> formFor(attributes.target(), head),
                (codec, content, target, replace) -> publish(staged, codec, content, target, replace));
    }

    /** A file that is there keeps its form, so that replacing it stays one rename, unless that would spoil a table's. */
    private Codec formFor(@Nullable Location target, byte[] head) {
        return target == null || !mayBeCompressed(target) || TableFormats.matches(target.name(), head)
                ? Codec.NONE
                : find(target)
                        .filter(stored -> stored.file().isFile())
                        .map(Stored::codec)
                        .orElse(preferred);
    }

    private void publish(Staged staged, Codec codec, Checksum content, Location target, boolean replace) {
        Stored old = find(target).orElse(null);
        if (codec == Codec.NONE && old != null && old.codec() != Codec.NONE) {
            publishBeside(old, staged, content, target, replace);
            return;
        }
        if (codec != Codec.NONE && store.stat(target).isPresent()) {
            throw inTheWay(target);
        }
        if ((old == null || old.codec() != codec)
                && store.stat(codec.stored(target)).isPresent()) {
            throw Failure.conflict(
                    namespace().reference(codec.stored(target))
                            + " is in the way: with Compress, a file and its .gz or .bz2 would share that name; rename one of them");
        }
        staged.publish(codec.stored(target), replace);
    }

    /** Replaces a compressed file with a plain one. After a crash both can be there, and the retry finishes the work. */
    private void publishBeside(Stored old, Staged staged, Checksum content, Location target, boolean replace) {
        Optional<Entry> plain = store.stat(target);
        if (!replace
                || !plain.map(file -> file.isFile() && store.checksum(file).equals(content))
                        .orElse(true)) {
            throw inTheWay(target);
        }
        staged.publish(target, plain.isPresent());
        try {
            store.remove(old.file().location());
        } catch (Failure afterTheChange) {
            throw afterTheChange.inDoubt(true);
        }
    }

    private Failure inTheWay(Location file) {
        return Failure.conflict(namespace().reference(file) + " is in the way");
    }

    /** HDFS would let a folder {@code a} stand beside {@code a.gz}, and the two would be shown under one name. */
    private void requireNoFileAt(Location folder) {
        for (Location at = folder; !at.equals(Location.TOP) && store.stat(at).isEmpty(); at = at.parent()) {
            if (find(at).filter(stored -> stored.file().isFile()).isPresent()) {
                throw Failure.conflict(namespace().reference(at) + " is a file, where a folder is needed");
            }
        }
    }

    private static Attributes checked(Attributes attributes) {
        requireUnmarked(attributes.metadata());
        return attributes;
    }

    private static void requireUnmarked(Metadata metadata) {
        if (metadata.fields().stream().anyMatch(field -> field.name().equals(MARK))) {
            throw Failure.invalid("the field " + MARK + " is Longshore's own; use another name");
        }
    }

    @Override
    public List<Field> fields(Location file) {
        return store.fields(storedAt(file)).stream()
                .filter(field -> !field.name().equals(MARK))
                .toList();
    }

    @Override
    public void update(Location file, Metadata metadata) {
        requireUnmarked(metadata);
        hadoop.update(storedAt(file), metadata);
    }

    @Override
    public void narrow(Entry file, int mode) {
        find(file.location()).ifPresent(stored -> hadoop.narrow(stored.file(), mode));
    }

    @Override
    public void moveAside(Location file, Location to) {
        Codec codec = find(file).map(Stored::codec).orElse(Codec.NONE);
        store.moveAside(codec.stored(file), codec.stored(to));
    }

    @Override
    public void remove(Location location) {
        store.remove(storedAt(location));
    }
}
