/** Tasks that have both their ends in one process, as {@code SourceUri} and {@code TargetUri} name them. */
@NullMarked
package org.longshore.runtime.pair;

import org.jspecify.annotations.NullMarked;
