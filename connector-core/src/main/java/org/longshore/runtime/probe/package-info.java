/** Finds out whether a task's own storage and its target answer. */
@NullMarked
package org.longshore.runtime.probe;

import org.jspecify.annotations.NullMarked;
