/** The actions that are running now, and whose turn it is on each task. */
@NullMarked
package org.longshore.runtime.job;

import org.jspecify.annotations.NullMarked;
