/** Saves the state folder as one file, and puts such a file back. */
@NullMarked
package org.longshore.runtime.backup;

import org.jspecify.annotations.NullMarked;
