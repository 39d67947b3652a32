/** SuccessMarker: an empty file that tells jobs when a folder is complete. */
@NullMarked
package org.longshore.feature.marker;

import org.jspecify.annotations.NullMarked;
