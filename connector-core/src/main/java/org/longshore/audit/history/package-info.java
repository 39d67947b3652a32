/** Finds what has landed, by name and by time. */
@NullMarked
package org.longshore.audit.history;

import org.jspecify.annotations.NullMarked;
