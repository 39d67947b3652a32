package org.longshore.spi;

import java.io.OutputStream;

/** Starts files under temporary names that core sweeps up after a crash. */
public interface Drafts {
    /** The same for as long as this connector's state lasts, and for no other connector. */
    String owner();

    Draft start(Location folder, Attributes attributes);

    /** A staged file as a stream. Closing it removes it, unless it was published. */
    abstract class Draft extends OutputStream {
        @Override
        public abstract void write(byte[] bytes, int offset, int length);

        @Override
        public final void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        public abstract void seal();

        public abstract void publish(Location target, boolean replace);

        @Override
        public abstract void close();
    }
}
