package org.longshore.spi;

/** The failures of a sink that core treats in a way of their own. */
public enum Refusal implements Failure.Tag {
    /** The condition of a change does not hold. Core looks at the file again, and decides anew. */
    CHANGED,
    /** The store reserves room for each open file, so the write may succeed with fewer files open. */
    NO_ROOM,
    /** There is no place for replaced and deleted content. */
    CANNOT_KEEP,
    /** The file that was to be copied is damaged, or closed to us. */
    UNREADABLE
}
