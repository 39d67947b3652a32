/** The sending side. {@link org.longshore.send.Synchronizer} sets up a run, and {@link org.longshore.send.SyncPass} has its phases in order. */
@NullMarked
package org.longshore.send;

import org.jspecify.annotations.NullMarked;
