package org.longshore.receive;

import org.longshore.spi.Control;
import org.longshore.wire.Report;

/**
 * One request while the receiver works on it.
 *
 * @param key unique to the request, and the same when it runs again after a restart
 * @param report gets its counts and notes
 * @param commit records the result so far, after which a restart does not run the request again
 */
public record Operation(String key, Report report, Control control, Runnable commit) {}
