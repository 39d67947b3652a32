package org.longshore.runtime.status;

/**
 * A file whose last attempt failed.
 *
 * @param path its place in the order of the listing
 * @param outlook when it is tried again, in words
 */
public record FailedFile(
        String task, String reference, String path, String message, long attempts, boolean parked, String outlook) {}
