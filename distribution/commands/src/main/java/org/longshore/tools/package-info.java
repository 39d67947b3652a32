/** The commands of the launcher that belong to no one connector. */
@NullMarked
package org.longshore.tools;

import org.jspecify.annotations.NullMarked;
