package org.longshore.spi;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * For a store that keeps small files together in containers. Its other methods show such files as ordinary ones.
 * Core calls {@link #change} with the folder locked.
 */
public interface Packer {
    /** A file for a container. Its bytes are fetched when their turn comes, so that only one is held at a time. */
    record Member(Location location, long size, Supplier<ByteBuffer> bytes, Attributes attributes) {}

    /**
     * The changes to one folder.
     *
     * @param puts each replaces the member of its name, in that member's container, or else joins a new container
     * @param kept the members whose present content is kept, in a container of the folder that is given for each
     */
    record Change(Location folder, List<Member> puts, Set<Location> removals, Map<Location, Location> kept) {}

    /** Files smaller than this are packed. */
    int sizeLimit();

    /** How many bytes of files make a full container. */
    long packSize();

    /** What is at each of these locations in one folder, at the cost of one listing. */
    Map<Location, Entry> statAll(Location folder, Set<Location> wanted);

    /** Empty for a file that stands on its own. */
    Optional<Location> containerOf(Entry entry);

    /** Writes each container that is affected once, and returns the container of each put. */
    Map<Location, Location> change(Change change, Drafts drafts);
}
