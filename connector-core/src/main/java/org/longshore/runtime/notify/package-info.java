/** Tells a webhook when a task's trouble begins and when it ends. */
@NullMarked
package org.longshore.runtime.notify;

import org.jspecify.annotations.NullMarked;
