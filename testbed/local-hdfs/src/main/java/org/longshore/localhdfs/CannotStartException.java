package org.longshore.localhdfs;

/** A reason not to start that the user can put right. The message says how. */
final class CannotStartException extends Exception {
    CannotStartException(String message) {
        super(message);
    }
}
