/** How a connector and its tasks stand: the one model behind {@code status}, the console, health and the metrics. */
@NullMarked
package org.longshore.runtime.status;

import org.jspecify.annotations.NullMarked;
