package org.longshore.spi;

import org.jspecify.annotations.Nullable;

/**
 * One change in a {@linkplain SinkWriter#commit commit}. Where it has a {@code keepIn} folder, the old content must be
 * readable there, under the file's own name and by its owner alone, before the change takes effect.
 */
public sealed interface Mutation {
    Location location();

    /**
     * Gives a file the content of a sealed upload.
     *
     * @param expected the file that it replaces, if that still has this version; null to write only if nothing is there
     */
    record Put(
            PendingFile content,
            @Nullable Entry expected,
            @Nullable Location keepIn) implements Mutation {
        @Override
        public Location location() {
            return content.file();
        }
    }

    /** Deletes a file, if it still has this version. */
    record Delete(Entry expected, @Nullable Location keepIn) implements Mutation {
        @Override
        public Location location() {
            return expected.location();
        }
    }

    /**
     * Leaves a file's content as it is, whatever its version. It sets the times that are given, replaces the values of
     * the fields that are named, and takes away the permissions that {@code widestMode} does not have. With nothing to
     * change, it confirms a file that was found to have the right content.
     */
    record Update(Entry file, Metadata metadata, int widestMode) implements Mutation {
        @Override
        public Location location() {
            return file.location();
        }

        public boolean narrows() {
            return (file.mode() & ~widestMode) != 0;
        }
    }

    /** What a sink reports when the condition of a change to this file does not hold. */
    static Failure conditionFailed(String reference) {
        return Failure.conflict(reference + " was changed by another writer at the same time; try again")
                .tagged(Refusal.CHANGED);
    }
}
