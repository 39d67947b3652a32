/** Finds the files that a name, a wildcard, a folder or either side's path means. */
@NullMarked
package org.longshore.audit.find;

import org.jspecify.annotations.NullMarked;
