package org.longshore.hadoop.pack;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.longshore.spi.Control;
import org.longshore.spi.Environment;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;
import org.longshore.spi.Location;
import org.longshore.spi.Store;

/**
 * Keeps two connectors from packing one name into two containers. A new container's index is published first, and is
 * the claim on its names. Each connector then lists the folder, so of two that race, at least one sees the other's.
 *
 * @param owner this connector's id
 */
record NameClaim(
        Store store, Catalog catalog, Environment environment, String owner, Location folder, Set<String> names) {
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int MOST_POLLS = 40;

    static Failure taken(Store store, Location file, Location container) {
        return Failure.conflict("another connector has just packed "
                + store.namespace().reference(file) + " into " + container.name()
                + ", so this request's small files for that folder did not land; give each connector its own folder");
    }

    /** Call it between the index and its container. Throws a conflict if the container may not be published. */
    void confirm() {
        Catalog.Listing listing = catalog.survey(folder, other -> {});
        for (String name : names) {
            catalog.find(listing.packs(), folder.child(name)).ifPresent(found -> {
                throw taken(store, folder.child(name), found.pack().container().location());
            });
        }
        for (Pack.IndexName rival : listing.stale()) {
            if (!rival.owner().equals(owner) && !listing.containers().contains(rival.container())) {
                Set<String> theirs = namesIn(rival);
                if (!Collections.disjoint(names, theirs)) {
                    contest(
                            rival,
                            theirs.stream().filter(names::contains).findFirst().orElseThrow());
                }
            }
        }
    }

    /**
     * The rival may be dead, or about to publish. Taking its temporary container away settles that with no clock. The
     * wait only keeps two live connectors from doing so to each other.
     */
    private void contest(Pack.IndexName rival, String name) {
        if (rival.owner().compareTo(owner) < 0) {
            for (int i = 0; i < MOST_POLLS && exists(rival.location()) && !exists(rival.container()); i++) {
                environment.sleep(POLL, new Control());
            }
        }
        List<Location> unpublished = new ArrayList<>();
        catalog.survey(folder, entry -> {
            if (entry.location().name().startsWith(Location.RESERVED_PREFIX + rival.owner() + "-")
                    && entry.size() == rival.checksum().length()) {
                unpublished.add(entry.location());
            }
        });
        unpublished.forEach(store::remove);
        if (exists(rival.container())) {
            throw taken(store, folder.child(name), rival.container());
        }
        store.remove(rival.location());
    }

    private boolean exists(Location file) {
        return store.stat(file).isPresent();
    }

    /** Empty if the claim has been withdrawn. */
    private Set<String> namesIn(Pack.IndexName index) {
        String reference = store.namespace().reference(index.location());
        try (InputStream lines = store.open(index.location(), 0)) {
            return Index.read(lines, reference).members().keySet();
        } catch (IOException e) {
            throw Failure.of("read " + reference, e);
        } catch (Failure failure) {
            if (failure.fault() == Fault.NOT_FOUND) {
                return Set.of();
            }
            throw failure;
        }
    }
}
