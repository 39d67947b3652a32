package org.longshore.spi;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The storage of one task. Many threads call it at once. Core confines every location first, and every method
 * reports errors as a {@link Failure} that names the location.
 */
public interface Store extends AutoCloseable {
    Namespace namespace();

    /** Whether requests may insert, update and delete here. */
    boolean isWritable();

    /** Where the location really is, once links are followed. It need not exist. */
    default String identity(Location location) {
        return namespace().reference(location);
    }

    /** Streams a folder's entries in any order. A missing or unreadable folder fails; it never looks empty. */
    void list(Location folder, Consumer<Entry> entries, BiConsumer<Location, Failure> unreadable);

    /** Empty only if there is certainly nothing there. A link is not followed, unless it is a root. */
    Optional<Entry> stat(Location location);

    /** Whether the file is still as it was when the entry was read. */
    default boolean isUnchanged(Entry file) {
        return stat(file.location())
                .filter(now -> now.isFile() && now.version().equals(file.version()))
                .isPresent();
    }

    /** True where the store knows that someone is still writing the file. */
    default boolean isBeingWritten(Location file) {
        return false;
    }

    /** Whether {@link #isBeingWritten} knows of every writer, on every host. */
    default boolean knowsEveryWriter() {
        return false;
    }

    InputStream open(Location file, long offset);

    /** The checksum of the file's bytes. Override this where the store knows it without reading them. */
    default Checksum checksum(Entry file) {
        return readBack(file.location());
    }

    default Checksum readBack(Location file) {
        try (InputStream content = open(file, 0)) {
            return Checksum.copy(content, OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw Failure.of("read " + namespace().reference(file), e);
        }
    }

    /** Starts a new file at {@code temporary}, creating the folders above it. */
    Staged stage(Location temporary, Attributes attributes);

    /** Whether {@link #stage} takes a durable file. */
    default boolean canSync() {
        return true;
    }

    /** The fields kept with the file. */
    List<Field> fields(Location file);

    /** Sets the times that are given, and replaces the values of the fields that are named. */
    void update(Location file, Metadata metadata);

    /** Takes away those of a file's permissions that the mode does not have. */
    default void narrow(Entry file, int mode) {
        throw Failure.denied("the mode of " + namespace().reference(file.location()) + " cannot be changed");
    }

    /** Creates a folder, and those above it, with at most this mode. A store that has no folders does nothing. */
    default void createFolder(Location folder, int mode) {}

    /**
     * Renames a file into a folder that only its owner can read, created if need be. It never replaces, and fails
     * where it would have to copy, as between two mounts.
     */
    void moveAside(Location file, Location to);

    /** Removes a file or an empty folder for good. It is no error if it is already gone. */
    void remove(Location location);

    /** Removes a folder of ours with all that is in it. */
    default void removeTree(Location folder) {
        list(
                folder,
                entry -> {
                    if (entry.isFolder()) {
                        removeTree(entry.location());
                    } else {
                        remove(entry.location());
                    }
                },
                (name, failure) -> {
                    throw failure;
                });
        remove(folder);
    }

    /** Where the file's bytes are kept, if that is not under its own name. */
    default Location storedAt(Location file) {
        return file;
    }

    /** For an Insert's path that is not on the connector's host: the store to read it from, if the config allows that. */
    default Optional<Store> insertSource(String path) {
        return Optional.empty();
    }

    /** Starts to watch those folders of the roots that pass the test. */
    default Changes watch(Predicate<Location> folders) {
        throw Failure.invalid(namespace().describe() + " cannot be watched");
    }

    /** Present where small files are kept together in containers. */
    default Optional<Packer> packer() {
        return Optional.empty();
    }

    /** What {@code check} tries before it reads or writes, such as a login. */
    default List<Probe> connectionProbes() {
        return List.of();
    }

    /** What {@code check} tries after it has written, such as a quota. */
    default List<Probe> capacityProbes() {
        return List.of();
    }

    @Override
    default void close() {}
}
