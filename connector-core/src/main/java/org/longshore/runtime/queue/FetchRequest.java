package org.longshore.runtime.queue;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request as the queue keeps it on disk.
 *
 * @param insertXml kept apart from the parameters, because it can be of any size
 */
public record FetchRequest(Map<String, String> parameters, Spool.@Nullable Item insertXml) {}
