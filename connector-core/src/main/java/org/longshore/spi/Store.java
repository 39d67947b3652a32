package org.longshore.spi;

import java.util.List;
import java.util.Optional;

/**
 * The storage of one task. Many threads call it at once. Core confines every location first, and every method
 * reports errors as a {@link Failure} that names the location.
 */
public interface Store extends Source {
    /** Whether requests may insert, update and delete here. */
    boolean isWritable();

    /** Starts a new file at {@code temporary}, creating the folders above it. */
    Staged stage(Location temporary, Attributes attributes);

    /** Whether {@link #stage} takes a durable file. */
    default boolean canSync() {
        return true;
    }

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

    /** Present where small files are kept together in containers. */
    default Optional<Packer> packer() {
        return Optional.empty();
    }

    /** What {@code check} tries after it has written, such as a quota. */
    default List<Probe> capacityProbes() {
        return List.of();
    }
}
