/** ControlFile and ControlCheck: a data file lands only once its producer has said that it is complete. */
@NullMarked
package org.longshore.feature.control;

import org.jspecify.annotations.NullMarked;
