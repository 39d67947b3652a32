/** Answers questions about what has landed: verify, why and restore. */
@NullMarked
package org.longshore.audit;

import org.jspecify.annotations.NullMarked;
