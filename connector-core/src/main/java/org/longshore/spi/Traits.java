package org.longshore.spi;

import com.google.common.collect.Sets;
import java.util.Set;

/**
 * What a store declares about itself.
 *
 * @param commitScope which files core passes to one {@link SinkWriter#commit}
 * @param batchBytes how many bytes of files make a commit worth its cost; 0 if each file is committed alone
 */
public record Traits(Set<Trait> supported, CommitScope commitScope, long batchBytes) {
    /** The files that are committed together. A connector makes one commit at a time in each scope. */
    public enum CommitScope {
        FILE,
        /** The files of one folder, as when they share a container. */
        FOLDER,
        /** All the files below one root, as when they are the rows of one table. */
        ROOT
    }

    public Traits {
        supported = Sets.immutableEnumSet(supported);
    }

    public static Traits of(Trait... supported) {
        return new Traits(Set.of(supported), CommitScope.FILE, 0);
    }

    public Traits committing(CommitScope scope, long bytes) {
        return new Traits(supported, scope, bytes);
    }

    public boolean has(Trait trait) {
        return supported.contains(trait);
    }
}
