/** Deals with the files that have left the source or have been renamed, and with shares that only seem to have lost them. */
@NullMarked
package org.longshore.send.departure;

import org.jspecify.annotations.NullMarked;
