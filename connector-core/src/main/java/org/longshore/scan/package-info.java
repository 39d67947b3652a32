/** Finds a task's files, filters them, and runs the scripts that say where each one goes. */
@NullMarked
package org.longshore.scan;

import org.jspecify.annotations.NullMarked;
