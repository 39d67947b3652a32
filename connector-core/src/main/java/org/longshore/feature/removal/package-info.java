/** DeleteAfterIngest and MoveAfterIngest: a source is taken away once it has landed, and no later write to it is lost. */
@NullMarked
package org.longshore.feature.removal;

import org.jspecify.annotations.NullMarked;
