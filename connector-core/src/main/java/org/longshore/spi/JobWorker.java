package org.longshore.spi;

import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Function;
import org.longshore.config.Settings;

/** Core's steps of an Insert, for a process of an {@link Engine}'s job. Many threads may call one worker. */
public interface JobWorker extends AutoCloseable {
    /** Core implements this. */
    interface Factory {
        JobWorker open(String spec, Function<Settings, Store> opener, Control control);
    }

    /** {@code spec} comes from {@link Engine.Load#workerSpec}. Closing the worker closes the store. */
    static JobWorker open(String spec, Function<Settings, Store> opener, Control control) {
        return ServiceLoader.load(Factory.class, Factory.class.getClassLoader())
                .findFirst()
                .orElseThrow()
                .open(spec, opener, control);
    }

    /** Lands one file. The log must have stored an event when it returns; if it throws, nothing more is done. */
    void land(Engine.Item item, Consumer<JobEvent> log);

    @Override
    void close();
}
