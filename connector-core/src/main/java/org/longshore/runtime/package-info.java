/** A connector at work: its config and tasks, its state, and the parts that serve them. */
@NullMarked
package org.longshore.runtime;

import org.jspecify.annotations.NullMarked;
