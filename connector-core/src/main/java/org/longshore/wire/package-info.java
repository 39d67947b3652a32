/** The typed messages between a sender and its target, and the transport that carries them. */
@NullMarked
package org.longshore.wire;

import org.jspecify.annotations.NullMarked;
