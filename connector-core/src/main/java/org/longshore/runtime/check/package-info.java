/** Tries out a config without landing anything. */
@NullMarked
package org.longshore.runtime.check;

import org.jspecify.annotations.NullMarked;
