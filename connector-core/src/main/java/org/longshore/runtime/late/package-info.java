/** Finds out whether the files that a task expects have landed in time. */
@NullMarked
package org.longshore.runtime.late;

import org.jspecify.annotations.NullMarked;
