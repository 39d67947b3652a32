/** {@code sync --remap}: once a file has landed where edited scripts put it, its old copy is taken away. */
@NullMarked
package org.longshore.feature.remap;

import org.jspecify.annotations.NullMarked;
