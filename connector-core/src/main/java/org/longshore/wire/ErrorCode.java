package org.longshore.wire;

import java.util.stream.Stream;
import org.longshore.spi.Failure;
import org.longshore.spi.Fault;

/** The {@code errorcode} of an error answer. */
public enum ErrorCode implements Failure.Tag {
    ERRORPARAMINVALID(400, Fault.INVALID),
    ERRORPARAMMISSING(422, Fault.INVALID),
    ERRORNOTIMPLEMENTED(501, Fault.INVALID),
    ERRORDENIED(403, Fault.DENIED),
    ERRORNOTFOUND(404, Fault.NOT_FOUND),
    ERRORCONFLICT(409, Fault.CONFLICT),
    ERRORFAILED(500, Fault.FAILED),
    ERRORUNAVAILABLE(503, Fault.UNAVAILABLE);

    private final int number;
    private final Fault fault;

    ErrorCode(int number, Fault fault) {
        this.number = number;
        this.fault = fault;
    }

    public int number() {
        return number;
    }

    public Failure failure(String message) {
        return new Failure(fault, message).tagged(this);
    }

    public static ErrorCode of(Failure failure) {
        return failure.tag() instanceof ErrorCode exact
                ? exact
                : Stream.of(values())
                        .filter(code -> code.fault == failure.fault())
                        .findFirst()
                        .orElseThrow();
    }

    /** A code that we do not know says nothing of what happened, so it counts as unavailable. */
    public static Fault faultOf(String name) {
        return Stream.of(values())
                .filter(code -> code.name().equals(name))
                .map(code -> code.fault)
                .findFirst()
                .orElse(Fault.UNAVAILABLE);
    }
}
