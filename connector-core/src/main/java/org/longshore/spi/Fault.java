package org.longshore.spi;

/** The kind of an error, by what the caller does next. */
public enum Fault {
    /** The input is wrong: correct it. */
    INVALID,
    /** A permission, quota or limit forbids it: someone must lift that. */
    DENIED,
    NOT_FOUND,
    /** Something else is in the way, and was left there. */
    CONFLICT,
    /** The storage answered with an error of no known kind, such as a bad sector. It is that file's alone. */
    FAILED,
    /** It may work if simply tried again, and may even have worked. The only kind that is retried. */
    UNAVAILABLE
}
