/** What starts a run when nobody asks: schedules, and watches on folders. */
@NullMarked
package org.longshore.runtime.schedule;

import org.jspecify.annotations.NullMarked;
