package org.longshore.filesystem;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static org.longshore.spi.LocalFiles.path;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.longshore.spi.Attributes;
import org.longshore.spi.Changes;
import org.longshore.spi.Entry;
import org.longshore.spi.Failure;
import org.longshore.spi.Field;
import org.longshore.spi.LocalFiles;
import org.longshore.spi.Location;
import org.longshore.spi.Metadata;
import org.longshore.spi.Namespace;
import org.longshore.spi.ResumableStore;
import org.longshore.spi.Staged;
import org.longshore.spi.Trait;
import org.longshore.spi.Traits;

/** The store on {@code java.nio.file}. */
record DiskStore(Namespace namespace, boolean isWritable) implements ResumableStore {
    private static final Traits TRAITS =
            Traits.of(Trait.LOCAL, Trait.FOLDERS, Trait.RENAME, Trait.MODES, Trait.TIMES, Trait.DURABLE);

    @Override
    public Traits traits() {
        return TRAITS;
    }

    @Override
    public String identity(Location location) {
        return LocalFiles.identity(path(location));
    }

    @Override
    public void list(Location folder, Consumer<Entry> entries, BiConsumer<Location, Failure> unreadable) {
        Path path = path(folder);
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
            ListingOrder.forEach(
                    path,
                    children.iterator(),
                    child -> read(child, folder, unreadable).ifPresent(entries));
        } catch (DirectoryIteratorException e) {
            throw Failure.of("list " + folder.path(), requireNonNull(e.getCause()));
        } catch (IOException e) {
            throw Failure.of("list " + folder.path(), e);
        }
    }

    private static Optional<Entry> read(Path child, Location folder, BiConsumer<Location, Failure> unreadable) {
        String name = child.getFileName().toString();
        Location location = folder.child(name);
        try {
            requireDecodable(child, name);
            return Optional.of(LocalFiles.entry(child, location, NOFOLLOW_LINKS));
        } catch (NoSuchFileException goneSinceListed) {
            return Optional.empty();
        } catch (IOException e) {
            unreadable.accept(location, Failure.of("read " + location.path(), e));
            return Optional.empty();
        }
    }

    // Bytes that do not decode become U+FFFD, so the name would no longer be this file's alone.
    private static void requireDecodable(Path child, String name) throws FileSystemException {
        if (name.indexOf('\uFFFD') >= 0 && !isSpelledAs(child, name)) {
            throw new FileSystemException(
                    name, null, "its name is not valid UTF-8 (" + child.toUri().getRawPath() + "); rename it");
        }
    }

    private static boolean isSpelledAs(Path child, String name) {
        try {
            return child.resolveSibling(name).equals(child);
        } catch (InvalidPathException e) {
            return false;
        }
    }

    @Override
    public Optional<Entry> stat(Location location) {
        try {
            return Optional.of(
                    namespace.roots().contains(location)
                            ? LocalFiles.entry(path(location), location)
                            : LocalFiles.entry(path(location), location, NOFOLLOW_LINKS));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            if (fileAbove(location).isPresent()) {
                return Optional.empty();
            }
            throw Failure.of("read " + location.path(), e);
        }
    }

    // Java has no exception for "a parent is not a folder".
    private static Optional<Path> fileAbove(Location location) {
        return Stream.iterate(path(location).getParent(), Objects::nonNull, Path::getParent)
                .filter(Files::isRegularFile)
                .findFirst();
    }

    @Override
    public InputStream open(Location file, long offset) {
        try {
            FileChannel channel = FileChannel.open(path(file), StandardOpenOption.READ, NOFOLLOW_LINKS);
            return Channels.newInputStream(offset == 0 ? channel : channel.position(offset));
        } catch (IOException e) {
            throw Failure.of("read " + file.path(), e);
        }
    }

    @Override
    public Staged stage(Location temporary, Attributes attributes) {
        try {
            return DiskStaged.create(path(temporary), attributes);
        } catch (IOException e) {
            throw fileAbove(temporary)
                    .map(file -> Failure.conflict(file + " is a file, where a folder is needed; move it away"))
                    .orElseGet(() -> Failure.of("write in " + temporary.parent().path(), e));
        }
    }

    @Override
    public Staged reopen(Location temporary, long length, Attributes attributes) {
        try {
            return DiskStaged.reopen(path(temporary), length, attributes);
        } catch (IOException e) {
            throw Failure.of("write in " + temporary.parent().path(), e);
        }
    }

    @Override
    public List<Field> fields(Location file) {
        return DiskMetadata.fields(path(file));
    }

    @Override
    public void update(Location file, Metadata metadata) {
        try {
            DiskMetadata.set(path(file), metadata);
        } catch (IOException e) {
            throw Failure.of("update " + file.path(), e);
        }
    }

    @Override
    public void narrow(Entry file, int mode) {
        try {
            LocalFiles.narrow(path(file.location()), mode);
        } catch (IOException e) {
            throw Failure.of("change the mode of " + file.location().path(), e);
        }
    }

    @Override
    public void createFolder(Location folder, int mode) {
        try {
            Files.createDirectories(path(folder), LocalFiles.withMode(mode));
        } catch (IOException e) {
            throw Failure.of("create " + folder.path(), e);
        }
    }

    @Override
    public void moveAside(Location file, Location to) {
        try {
            Files.createDirectories(path(to.parent()), LocalFiles.withMode(0700));
            LocalFiles.rename(path(file), path(to));
        } catch (IOException e) {
            throw Failure.of("move " + file.path() + " to " + to.path(), e);
        }
    }

    @Override
    public boolean passOnTheSameAccess(Location folder, Location other) {
        try {
            return groupOf(folder).equals(groupOf(other));
        } catch (IOException e) {
            throw Failure.of("read the groups of " + folder.path() + " and " + other.path(), e);
        }
    }

    private static Optional<GroupPrincipal> groupOf(Location folder) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path(folder), PosixFileAttributeView.class);
        return view == null
                ? Optional.empty()
                : Optional.of(view.readAttributes().group());
    }

    @Override
    public void remove(Location location) {
        try {
            Files.deleteIfExists(path(location));
        } catch (IOException e) {
            if (fileAbove(location).isEmpty()) {
                throw Failure.of("remove " + location.path(), e);
            }
        }
    }

    @Override
    public Changes watch(Predicate<Location> folders) {
        return new DiskChanges(this, folders);
    }
}
