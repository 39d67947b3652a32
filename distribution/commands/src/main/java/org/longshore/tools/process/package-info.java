/** Finds and starts Longshore's programs, and says why one failed. */
@NullMarked
package org.longshore.tools.process;

import org.jspecify.annotations.NullMarked;
