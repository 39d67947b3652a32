package org.longshore.simulation;

import java.util.function.Supplier;
import org.longshore.spi.Location;

/** What every call of a store, of the transport and of the state passes through. */
interface EffectGate {
    EffectGate NO_FAULTS = new EffectGate() {
        @Override
        public <T> T perform(Kind kind, String verb, String path, Supplier<T> effect) {
            return effect.get();
        }
    };

    enum Kind {
        READ,
        WRITE,
        COMMIT,
        REQUEST
    }

    /** May fail or crash, before the effect or after it. */
    <T> T perform(Kind kind, String verb, String path, Supplier<T> effect);

    default <T> T read(String verb, Location location, Supplier<T> effect) {
        return perform(Kind.READ, verb, location.path(), effect);
    }

    default void write(String verb, Location location, Runnable effect) {
        perform(Kind.WRITE, verb, location.path(), () -> {
            effect.run();
            return true;
        });
    }
}
