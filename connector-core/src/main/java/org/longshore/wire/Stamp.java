package org.longshore.wire;

/**
 * The last run of a sender that has changed a target, or 0 for none.
 *
 * @param stored as the storage itself has it
 * @param remembered as the target's connector has it
 */
public record Stamp(long stored, long remembered) {}
