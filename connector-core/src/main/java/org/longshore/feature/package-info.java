/** The sender's optional parts, each in a package of its own. None uses another. */
@NullMarked
package org.longshore.feature;

import org.jspecify.annotations.NullMarked;
