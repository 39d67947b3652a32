package org.longshore.spi;

/** Storage that can be read and written. One that writes a file aside and renames it is a {@link StagingStore}. */
public interface Store extends Source, Sink {
    /** Copies a file, with its mode, mtime and fields, to a name that is free. A failure leaves no part of the copy. */
    default void copy(Entry file, Location to, WriteContext context) {
        createFolder(to.parent(), Attributes.PRIVATE_FOLDER);
        try (SinkWriter writer = begin(context);
                PendingFile copy = writer.upload(to, Attributes.ofCopy(this, file, 0777, context.settings()))) {
            copy.fillFrom(this, file);
            writer.commitOne(new Mutation.Put(copy, null, null));
        }
    }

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
}
