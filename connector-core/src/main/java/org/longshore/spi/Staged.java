package org.longshore.spi;

/** A file of a {@link StagingStore} under its temporary name. Until {@link #publish}, readers see the previous file. */
public interface Staged {
    void write(byte[] bytes, int offset, int length);

    /** Closes the file and gives it its attributes. A durable one is on disk when this returns. */
    default void seal() {}

    /**
     * Renames the file in one atomic step; it never deletes first. Without {@code replace}, anything at the target is
     * a {@link Fault#CONFLICT}, and the call can be made again.
     */
    void publish(Location target, boolean replace);

    /** Where the published file's bytes are, if that is not under its own name. */
    default Location storedAt(Location target) {
        return target;
    }

    /** Lets go of the file without failing. The caller then removes it. */
    default void abort() {}
}
