package org.longshore.send;

import org.jspecify.annotations.Nullable;
import org.longshore.spi.Document;
import org.longshore.spi.Entry;
import org.longshore.state.Row;

/**
 * A file that is to be sent.
 *
 * @param seen what its row will say of it
 * @param before its row as the run found it
 * @param document with the reference as the target spells it
 * @param mapping the digest of the scripts that chose that reference
 * @param forced whether to send it even if its content has landed before
 * @param lastTry whether a conflict is final, rather than left until after the deletes
 */
record Offer(
        Entry entry,
        Row.Seen seen,
        @Nullable Row before,
        Document document,
        String mapping,
        int mode,
        boolean forced,
        boolean lastTry) {
    /** Its claim as the run found it, which may be on another reference. */
    Row.@Nullable Claim oldClaim() {
        return before == null ? null : before.claim();
    }

    boolean isUpdate() {
        Row.Claim claim = oldClaim();
        return claim != null && claim.landed() != null;
    }

    /** About how many bytes of InsertXML describe it. */
    long markup() {
        return 400
                + 2L * (document.reference().length() + entry.location().path().length())
                + document.fields().stream()
                        .mapToLong(field ->
                                40 + 2L * (field.name().length() + field.value().length()))
                        .sum();
    }
}
