package org.longshore.spi;

import java.util.List;
import java.util.Optional;

/** For a store that changes how another keeps its files. It passes on all that does not depend on a file's form. */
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
    public boolean isWritable() {
        return store.isWritable();
    }

    @Override
    public String identity(Location location) {
        return store.identity(location);
    }

    @Override
    public Staged stage(Location temporary, Attributes attributes) {
        return store.stage(temporary, attributes);
    }

    @Override
    public boolean knowsEveryWriter() {
        return store.knowsEveryWriter();
    }

    @Override
    public boolean canSync() {
        return store.canSync();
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
    public Optional<Store> insertSource(String path) {
        return store.insertSource(path);
    }

    @Override
    public void close() {
        store.close();
    }
}
