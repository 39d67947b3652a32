/** Earlier versions and the trash: where a target keeps them, how they are found again, and when they expire. */
@NullMarked
package org.longshore.keep;

import org.jspecify.annotations.NullMarked;
