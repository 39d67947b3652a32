package org.longshore.receive;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.longshore.spi.Control;

/** Makes looking at a location and changing it one step, among this connector's threads. */
final class Locks {
    private final Set<String> held = new HashSet<>();

    <T> T holding(String reference, Supplier<T> work) {
        acquire(reference);
        try {
            return work.get();
        } finally {
            release(reference);
        }
    }

    private synchronized void acquire(String reference) {
        try {
            while (!held.add(reference)) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Control.interrupted();
        }
    }

    private synchronized void release(String reference) {
        held.remove(reference);
        notifyAll();
    }
}
