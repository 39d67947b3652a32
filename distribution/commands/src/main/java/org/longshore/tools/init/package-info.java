/** Writes the files that a first pair of connectors needs. */
@NullMarked
package org.longshore.tools.init;

import org.jspecify.annotations.NullMarked;
