package org.longshore.spi;

import java.util.function.Supplier;

/** What became of one {@link Mutation}. */
public sealed interface CommitResult {
    /** {@code stored} is where the bytes are, which may be a container or a compressed file. */
    record Done(Location stored) implements CommitResult {
        @Override
        public Location orThrow() {
            return stored;
        }
    }

    record Failed(Failure failure) implements CommitResult {
        @Override
        public Location orThrow() {
            throw failure;
        }
    }

    Location orThrow();

    /** The result of a step that returns where the file is stored, or throws a {@link Failure}. */
    static CommitResult of(Supplier<Location> step) {
        try {
            return new Done(step.get());
        } catch (Failure failure) {
            return new Failed(failure);
        }
    }
}
