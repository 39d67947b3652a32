package org.longshore.spi;

import java.util.List;
import java.util.Optional;

/** For a store that wraps another to change how files are kept. It passes on all that does not depend on their form. */
public abstract class ForwardingStore implements Store {
    protected final Store store;

    protected ForwardingStore(Store store) {
        this.store = store;
    }

    @Override
    public Namespace namespace() {
        return store.namespace();
    }

    @Override
    public Traits traits() {
        return store.traits();
    }

    @Override
    public boolean isWritable() {
        return store.isWritable();
    }

    @Override
    public String identity(Location location) {
        return store.identity(location);
    }

    @Override
    public void sweep(Location folder, TemporaryNames names) {
        store.sweep(folder, names);
    }

    @Override
    public void createFolder(Location folder, int mode) {
        store.createFolder(folder, mode);
    }

    @Override
    public void removeTree(Location folder) {
        store.removeTree(folder);
    }

    @Override
    public List<Probe> connectionProbes() {
        return store.connectionProbes();
    }

    @Override
    public List<Probe> capacityProbes() {
        return store.capacityProbes();
    }

    @Override
    public Optional<Source> insertSource(String path) {
        return store.insertSource(path);
    }

    @Override
    public Optional<Engine> engine() {
        return store.engine();
    }

    @Override
    public void close() {
        store.close();
    }
}
