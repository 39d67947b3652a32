/** Writes landed files back to disk, as they were at a given time. */
@NullMarked
package org.longshore.audit.restore;

import org.jspecify.annotations.NullMarked;
