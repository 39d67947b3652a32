package org.longshore.ledger;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The state machine of a {@link Row}: each change that a row can go through, with the states that it connects. */
public enum Transition {
    /** The file is about to be sent, or an attempt to send it is taken back. */
    CLAIM(From.ANY, Row.Status.PENDING),
    /** The target has given its receipt. */
    LAND(Set.of(Row.Status.PENDING), Row.Status.LANDED),
    /** The file's content proves to be what has landed, so nothing is sent. */
    REFRESH(From.ANY, Row.Status.LANDED),
    FAIL(From.ANY, Row.Status.FAILED),
    /** A filter, a script or a feature leaves the file out. */
    LEAVE_OUT(From.ANY, Row.Status.DROPPED),
    /** The file has left the source of an archive. */
    ARCHIVE(Set.of(Row.Status.PENDING, Row.Status.LANDED, Row.Status.FAILED, Row.Status.DROPPED), Row.Status.GONE),
    /** The source may now be taken away. */
    RELEASE(Set.of(Row.Status.LANDED), Row.Status.CONSUMED),
    /** The target may not hold what the row says, so the file is offered again. */
    REOPEN(From.ANY, Row.Status.PENDING);

    private static final class From {
        static final Set<Row.Status> ANY = Set.of(Row.Status.values());
    }

    @SuppressWarnings("ImmutableEnumChecker") // Set.of makes it immutable.
    private final Set<Row.Status> from;

    private final Row.Status to;

    Transition(Set<Row.Status> from, Row.Status to) {
        this.from = from;
        this.to = to;
    }

    public Set<Row.Status> from() {
        return from;
    }

    public Row.Status to() {
        return to;
    }

    /** The row in its next state. A transition from any other state than its own is a bug in the caller. */
    Row apply(Row row, Row.@Nullable Claim claim) {
        if (!from.contains(row.status())) {
            throw new IllegalStateException(row.source().path() + " cannot " + this + " while it is " + row.status());
        }
        return row.with(to, claim);
    }
}
