/** The Fetch queue, which keeps requests on disk and runs those of each task in order. */
@NullMarked
package org.longshore.runtime.queue;

import org.jspecify.annotations.NullMarked;
