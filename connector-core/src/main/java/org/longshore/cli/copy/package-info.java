/** Turns the arguments of {@code copy} into a config. */
@NullMarked
package org.longshore.cli.copy;

import org.jspecify.annotations.NullMarked;
